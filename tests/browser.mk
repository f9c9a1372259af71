# Tests in Chromium, and one in Firefox. One file alone: make browser/docs

BROWSER_TESTS := $(patsubst tests/%.test.js,%,$(wildcard tests/browser/*.test.js))

.PHONY: browser-tests bundling-tests

browser-tests: $(BROWSER_TESTS)

browser/%: $(BUILD)/selvaged $(NODE_MODULES)
	@SELVAGED=$< node --test --test-reporter=spec tests/$@.test.js

bundling-tests: $(BUILD)/selvaged
	@tests/deploy/test_bundling.sh $(CONFIG) $(BUILD)

.PHONY: draping-pictures
draping-pictures: $(BUILD)/examples/static/drape $(NODE_MODULES) web-packages ## draw the pictures of docs/draping.md
	@server/web/node_modules/.bin/esbuild tests/pictures/scene.ts --bundle --global-name=scene \
	    --log-level=warning --outfile=build/pictures/scene.js
	@node tests/pictures/draping.js $< build/pictures/scene.js

.PHONY: workbench-pictures
workbench-pictures: web $(NODE_MODULES) ## draw the pictures of docs/workbench.md
	@SELVAGED=$(BUILD)/selvaged node tests/pictures/workbench.js
