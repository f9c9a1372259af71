# Tests. Each test_*.c under tests/lib and tests/server is a libcheck program of its own:
#   make CONFIG=asan check/lib/geometry/test_weld

UNIT_TESTS := $(patsubst tests/%.c,%,$(sort $(shell find tests/lib tests/server -name 'test_*.c' 2>/dev/null)))
CHECK_LIBS = $(shell pkg-config --libs check)

EXAMPLES := $(patsubst lib/examples/%.c,%,$(wildcard lib/examples/*.c))
PROMTOOL := build/tools/promtool
NGINX := build/tools/nginx
NODE_MODULES := tests/node_modules/.package-lock.json

.PHONY: check test unit-tests example-tests http-tests postgres-tests oracle-tests

# The HTTP tests spend much of their time waiting, so `make check` runs them in parts.
HTTP_PARTS := 1 2 3 4

check: ## run the unit, example and SQLite HTTP tests, and install nothing
	@.setup/packages --check build check
	@+$(SUBMAKE) --output-sync=target $(addprefix http-part/,$(HTTP_PARTS)) unit-tests example-tests

http-part/%: $(BUILD)/selvaged
	@tests/http/run.sh --part $*/$(words $(HTTP_PARTS)) --missing-tools skip $<

# The longest suites come first, so that no core is left waiting for one at the end. The first two
# often wait, which one job more than there are cores makes up for. A browser keeps several cores
# busy, so the suites that start one follow by themselves.
PLAIN_SUITES := postgres-tests http-tests allocation-tests bundling-tests short-soak unit-tests \
                example-tests oracle-tests
SPARE_JOB := $(if $(JOBS),-j$(shell expr $(JOBS:-j%=%) + 1))

test: ## install what is missing, and run every test
	@.setup/packages build test display $(if $(CHROMIUM),,chromium) $(if $(FIREFOX),,firefox)
	@+$(SUBMAKE) web-packages
	@+$(SUBMAKE) --output-sync=target CONFIG=asan $(SPARE_JOB) $(PLAIN_SUITES)
	@+$(SUBMAKE) --output-sync=target CONFIG=asan browser-tests client-tests
	@+$(SUBMAKE) CONFIG=tsan race-tests

unit-tests: $(addprefix check/,$(UNIT_TESTS))

check/%: $(BUILD)/tests/%
	@$<

$(BUILD)/libsupport.a: $(call objects,$(wildcard tests/support/*.c))

$(BUILD)/tests/lib/%: $(call objects,tests/lib/%.c) $(BUILD)/libsupport.a $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) $^ $(CHECK_LIBS) $(IO_LIBS) -o $@

$(BUILD)/tests/server/%: $(call objects,tests/server/%.c) $(BUILD)/libsupport.a \
                         $(BUILD)/libserver.a $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) $^ $(CHECK_LIBS) $(SERVER_LIBS) -o $@

# Each lib/examples/NAME.c must print tests/examples/NAME.txt, however it is linked.
example-tests: $(foreach kind,static shared,$(addprefix example/$(kind)/,$(EXAMPLES)))

example/%: $(BUILD)/examples/%
	@LD_LIBRARY_PATH=$(BUILD) $< >$<.txt
	@diff -u tests/examples/$(*F).txt $<.txt
	@echo "Example $*: as expected"

$(BUILD)/examples/static/%: $(call objects,lib/examples/%.c) $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) $^ $(IO_LIBS) -o $@

$(BUILD)/examples/shared/%: $(call objects,lib/examples/%.c) $(LIBRARIES:.a=.so)
	@mkdir -p $(@D)
	@$(LINK) $^ -lm -o $@

http-tests: $(BUILD)/selvaged $(NODE_MODULES) $(PROMTOOL)
	@rm -rf $(BUILD)/exchanges
	@tests/http/run.sh --record $(BUILD)/exchanges $(BUILD)/selvaged
	@node tests/http/validate.js $(BUILD)/exchanges

# The suites that reach the store, again on a PostgreSQL server of their own.
STORE_TESTS := store store_claims store_migrations store_newer sessions sessions_history mesh_cache
postgres-tests: $(addprefix $(BUILD)/tests/server/test_,$(STORE_TESTS)) $(BUILD)/selvaged \
                $(NODE_MODULES) $(PROMTOOL) $(NGINX)
	@tests/server/on_postgres.sh $(filter $(BUILD)/tests/%,$^)
	@tests/http/run.sh --store postgresql $(BUILD)/selvaged

# Debian's Python modules are for its own interpreter, which may not be the first on the PATH.
oracle-tests: $(BUILD)/oracles/print_dxf
	@$(or $(wildcard /usr/bin/python3),python3) -B tests/oracles/dxf.py $<

$(BUILD)/oracles/%: $(call objects,tests/oracles/%.c) $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) $^ $(IO_LIBS) -o $@

$(PROMTOOL):
	@.setup/unpack $@ promtool prometheus

$(NGINX):
	@.setup/unpack $@ nginx

$(NODE_MODULES): tests/package.json tests/package-lock.json
	@echo "Installing the npm packages of tests/package.json"
	@cd tests && npm ci --loglevel=error

include tests/stress.mk
