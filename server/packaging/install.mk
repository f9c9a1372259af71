# Installing and packaging. docs/install.md says what goes where.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= objcopy

# Goes into the .pc files, so that a program finds the libraries where the loader does not look.
RUN_PATH ?= $(if $(filter /usr/lib%,$(LIBDIR)),,-Wl,-rpath,$${libdir})

PACKAGING := server/packaging
LIBRARY_NAMES := libselvage libselvage-io
PKG_CONFIG_NAMES := selvage selvage-geometry
HEADERS := $(wildcard lib/include/selvage/*.h)
SAMPLES := $(patsubst api/%,%,$(wildcard api/examples/*.* api/examples/top/*.*))

.PHONY: install install-files uninstall check-prefix

programs: $(LIBRARY_NAMES:%=$(BUILD)/public/%.a)

# An archive ignores visibility, so its inner names would clash with a program's own. The one that
# is installed holds a single object, in which they are local.
$(BUILD)/public/%.a: $(BUILD)/%.a
	@mkdir -p $(@D)
	@echo "AR $@"
	@$(LD) -r --force-group-allocation --whole-archive $< -o $(@:.a=.o)
	@$(OBJCOPY) --localize-hidden --wildcard --keep-global-symbol='sv_*' $(@:.a=.o)
	@rm -f $@
	@$(AR) qcs $@ $(@:.a=.o)

check-prefix:
	@case "$(PREFIX)" in /*) ;; *) echo "PREFIX must start with /, and is '$(PREFIX)'" >&2; exit 1 ;; esac

install: check-prefix ## install the daemon, libraries, headers, man page and samples in DESTDIR and PREFIX
	@.setup/packages build
	@+$(SUBMAKE) web-packages-if-possible
	@+$(SUBMAKE) install-files
	@echo "Installed in $(DESTDIR)$(PREFIX)"

fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@IO_LIBS@|$(IO_LIBS)|' -e 's|@RUN_PATH@|$(RUN_PATH)|'
folder_variables = printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" "" | \
                   sed 's/[ \#]/\\&/g'

# Folders that exist keep their modes, which `install -d` would reset.
install-files: programs
	@umask 022 && mkdir -p "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
	    "$(DESTDIR)$(INCLUDEDIR)/selvage" "$(DESTDIR)$(MANDIR)/man1" \
	    "$(DESTDIR)$(DATADIR)/selvage/examples/top"
	@install -m 755 $(BUILD)/selvaged "$(DESTDIR)$(BINDIR)"
	@install -m 644 $(HEADERS) "$(DESTDIR)$(INCLUDEDIR)/selvage"
	@set -e; for name in $(LIBRARY_NAMES); do \
	    install -m 644 $(BUILD)/public/$$name.a $(BUILD)/$$name.so.$(VERSION) "$(DESTDIR)$(LIBDIR)"; \
	    ln -sf $$name.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$$name.so.$(SOVERSION)"; \
	    ln -sf $$name.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$$name.so"; \
	done
	@set -e; for name in $(PKG_CONFIG_NAMES); do \
	    file="$(DESTDIR)$(LIBDIR)/pkgconfig/$$name.pc"; \
	    { $(folder_variables); $(fill_in) $(PACKAGING)/$$name.pc.in; } >"$$file"; \
	    chmod 644 "$$file"; \
	done
	@$(fill_in) -e 's|@DATADIR@|$(DATADIR)|' $(PACKAGING)/selvaged.1.in \
	    >"$(DESTDIR)$(MANDIR)/man1/selvaged.1"
	@chmod 644 "$(DESTDIR)$(MANDIR)/man1/selvaged.1"
	@set -e; for name in $(SAMPLES); do \
	    install -m "$$([ -x api/$$name ] && echo 755 || echo 644)" api/$$name \
	        "$(DESTDIR)$(DATADIR)/selvage/$$name"; \
	done

uninstall: check-prefix ## remove what install put in DESTDIR and PREFIX; stores stay
	@rm -f "$(DESTDIR)$(BINDIR)/selvaged" "$(DESTDIR)$(MANDIR)/man1/selvaged.1"
	@set -e; for name in $(LIBRARY_NAMES); do \
	    for ending in a so so.$(SOVERSION) so.$(VERSION); do \
	        rm -f "$(DESTDIR)$(LIBDIR)/$$name.$$ending"; \
	    done; \
	done
	@set -e; for name in $(PKG_CONFIG_NAMES); do rm -f "$(DESTDIR)$(LIBDIR)/pkgconfig/$$name.pc"; done
	@set -e; for name in $(notdir $(HEADERS)); do rm -f "$(DESTDIR)$(INCLUDEDIR)/selvage/$$name"; done
	@set -e; for name in $(SAMPLES); do rm -f "$(DESTDIR)$(DATADIR)/selvage/$$name"; done
	@rmdir "$(DESTDIR)$(INCLUDEDIR)/selvage" \
	    $(foreach folder,/examples/top /examples /,"$(DESTDIR)$(DATADIR)/selvage$(folder)") \
	    2>/dev/null || true
	@echo "Removed from $(DESTDIR)$(PREFIX)"

include $(PACKAGING)/deb.mk
