# The Debian package. debhelper wants a debian/ folder at the top of a tree, so it gets a tree of
# its own under build/, from which debian/rules calls `make install-files`.

DEBFULLNAME ?= Local build
DEBEMAIL ?= unset@example.invalid
DEB_VERSION ?= $(VERSION)
DEB_WORK := build/deb
DEB_TREE := $(DEB_WORK)/selvage
DEB_LOG := $(DEB_WORK)/log

.PHONY: deb

deb: export MAINTAINER = $(DEBFULLNAME) <$(DEBEMAIL)>
deb: ## install what is missing, and make build/selvage.deb
	@.setup/packages build deb wasm
	@+$(SUBMAKE) web-packages
	@+$(SUBMAKE) CONFIG=release programs
	@rm -rf $(DEB_WORK) build/selvage.deb
	@mkdir -p $(DEB_TREE)
	@cp -R $(PACKAGING)/debian README.md docs $(DEB_TREE)
	@{ echo "Source: selvage"; echo "Maintainer: $$MAINTAINER"; cat $(PACKAGING)/debian/control; } \
	    >$(DEB_TREE)/debian/control
	@printf 'selvage (%s) unstable; urgency=medium\n\n  * Built from source.\n\n -- %s  %s\n' \
	    "$(DEB_VERSION)" "$$MAINTAINER" "$$(date -R)" >$(DEB_TREE)/debian/changelog
	@(cd $(DEB_TREE) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign --no-check-builddeps) \
	    >$(DEB_LOG) 2>&1 || { cat $(DEB_LOG); exit 1; }
	@mv $(DEB_WORK)/selvage_*.deb build/selvage.deb
	@echo "Made build/selvage.deb"
