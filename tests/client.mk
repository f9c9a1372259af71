# The TypeScript client in api/client. One test file alone: make client/drag

CLIENT_MODULES := api/client/node_modules/.package-lock.json
CLIENT_DIST := api/client/dist/index.js
CLIENT_TSC := api/client/node_modules/.bin/tsc --project api/client
CLIENT_TESTS := $(patsubst tests/%.test.js,%,$(wildcard tests/client/*.test.js))

.PHONY: client-package client-types client-tests bench-lag lint-client

client-package: ## build/selvage-client-VERSION.tgz, for `npm install`
	@.setup/packages web wasm
	@+$(SUBMAKE) $(CLIENT_MODULES) $(WASM_MODULE)
	@rm -rf api/client/dist
	@mkdir -p build
	@cd api/client && npm pack --silent --pack-destination ../../build

client-types: $(CLIENT_MODULES) ## regenerate the client's types from api/openapi.json
	@cd api/client && npm run --silent generate

client-tests: $(CLIENT_TESTS)

client/%: $(BUILD)/selvaged $(CLIENT_DIST) $(NODE_MODULES)
	@SELVAGED=$< node --test --test-reporter=spec tests/$@.test.js

bench-lag: ## a hover's and a drag's lag at 80 ms
	@.setup/packages build web wasm >&2
	@+$(SUBMAKE) $(BUILD)/selvaged $(CLIENT_DIST) $(NODE_MODULES) >&2
	@SELVAGED=$(BUILD)/selvaged node tests/client/lag.js

# It borrows the workbench's esbuild, and its types of three.js and Node.
client/package: web-packages

lint-client: $(CLIENT_MODULES)
	@node api/client/generate.js | diff -u api/client/src/schema.ts - || \
	    { echo "The client's types are stale. Run: make client-types"; exit 1; }
	@$(CLIENT_TSC) --noEmit

$(CLIENT_DIST): $(CLIENT_MODULES) $(WASM_MODULE) api/client/tsconfig.json api/client/embed.js \
                $(wildcard api/client/src/*.ts api/client/src/*/*.ts)
	@rm -rf $(@D)
	@$(CLIENT_TSC)
	@node api/client/embed.js

$(CLIENT_MODULES): api/client/package.json api/client/package-lock.json
	@echo "Installing the npm packages of api/client/package.json"
	@cd api/client && npm ci --ignore-scripts --prefer-offline --loglevel=error
