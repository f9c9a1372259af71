# Tests under strain: failing allocations, races and long runs; and what all the tests leave unrun.

SOAK_SECONDS ?= 600
RACE_SECONDS ?= 10
SOAK_KILLS ?= 1000
COVERAGE_PERCENT := 90

.PHONY: allocation-tests race-tests soak soak-kills soak-uploads short-soak coverage

$(BUILD)/tests/allocation: $(call objects,$(wildcard tests/allocation/*.c)) \
                           $(call objects,server/memory/operator_new.cpp) \
                           $(BUILD)/libsupport.a $(BUILD)/libserver.a $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) -pie -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc $^ \
	    $(CHECK_LIBS) $(SERVER_LIBS) -o $@

allocation-tests: $(BUILD)/tests/allocation
	@rm -f $<.trace
	@ALLOCATION_TRACE=$<.trace $<
	@tests/allocation/check_sites.sh $< $<.trace

# gcc 12's TSan cannot start where the kernel randomises more than 28 bits of an address. Only
# there is setarch used, because containers often forbid it.
THREADED_TESTS := server/test_helpers lib/queries/test_raycast_shared \
                  lib/geometry/test_drape_same_bits
race-tests: $(BUILD)/selvaged $(addprefix $(BUILD)/tests/,$(THREADED_TESTS))
	@launcher=$$($< --version >/dev/null 2>&1 || echo setarch -R); \
	    export TSAN_OPTIONS=halt_on_error=1; \
	    for test in $(filter-out $<,$^); do $$launcher $$test || exit; done; \
	    node tests/soak/soak.js $(RACE_SECONDS) $$launcher $<

soak: ## send good and bad requests to a release daemon for SOAK_SECONDS
	@.setup/packages build test
	@+$(SUBMAKE) $(BUILD)/selvaged
	@node tests/soak/soak.js $(SOAK_SECONDS) $(BUILD)/selvaged

soak-kills: ## kill a release daemon under load SOAK_KILLS times, and check every answered change
	@.setup/packages build test
	@+$(SUBMAKE) $(BUILD)/selvaged
	@node tests/soak/kills.js $(SOAK_KILLS) $(BUILD)/selvaged

soak-uploads: ## send eight files of 200 MB at once to a daemon that may use 3 GB
	@.setup/packages build test
	@+$(SUBMAKE) $(BUILD)/selvaged $(BUILD)/bench/write_sheet
	@tests/soak/big_uploads.sh $(BUILD)/selvaged $(BUILD)/bench/write_sheet

short-soak: $(BUILD)/selvaged
	@node tests/soak/soak.js 4 $<
	@node tests/soak/kills.js 3 $<

coverage: ## measure the lines of lib/ and server/ that the tests run; fail under 90%
	@.setup/packages build test coverage
	@rm -f $(shell find build/coverage -name '*.gcda' 2>/dev/null)
	@+$(SUBMAKE) --output-sync=target CONFIG=coverage unit-tests http-tests postgres-tests
	@+$(MAKE) --no-print-directory --keep-going CONFIG=coverage coverage/lib coverage/server

coverage/%:
	@echo "Coverage of $*/, file by file in $(BUILD)/$*.txt:"
	@gcovr --root . --filter $*/ --txt $(BUILD)/$*.txt --print-summary \
	    --fail-under-line $(COVERAGE_PERCENT) $(BUILD)/obj/$*
