# The workbench and the API viewer, bundled into one archive that the daemon embeds.

WEB_BUNDLE := build/web/bundle
WEB_TSC := server/web/node_modules/.bin/tsc
LISTEN_IS_SET = $(SELVAGE_LISTEN)$(findstring --listen,$(ARGS))
ADDRESS_TO_OPEN = $(if $(LISTEN_IS_SET),the "url" of the next "listening" line,http://127.0.0.1:8080/)

.PHONY: web web-packages web-packages-if-possible check-web-sources lint-web

web: ## install what is missing, bundle the workbench and /docs, and build the daemon with them
	@.setup/packages build
	@+$(SUBMAKE) web-packages
	@+$(SUBMAKE) $(WEB_BUNDLE) $(BUILD)/selvaged

web-packages:
	@server/web/bundle.sh install

web-packages-if-possible:
	@server/web/bundle.sh install || echo "Going on: the API does not need the pages."

$(WEB_BUNDLE): check-web-sources
	@server/web/bundle.sh update $@

$(call objects,server/handlers/pages/web_bundle.c): $(WEB_BUNDLE)
$(call objects,server/handlers/pages/web.c): server/web/unbundled.html server/web/favicon.svg

lint-web: web-packages
	@$(WEB_TSC) --project server/web
	@$(WEB_TSC) --project server/web/bundler
