# libFuzzer targets: one for each reader, and one for requests. Each starts from the project's own
# samples, and keeps its corpus, its log and any finding in build/fuzz/.
#   make fuzz FUZZ_SECONDS=600 FUZZ_TARGETS='ply dispatch'

FUZZ_SECONDS ?= 600
PATTERN_FUZZERS := dxf svg garmentcode
FUZZ_TARGETS ?= obj json stl ply off gltf glb $(PATTERN_FUZZERS) dispatch
FUZZERS := $(BUILD)/fuzzers

.PHONY: fuzz

fuzz: ## fuzz each reader and the request path for FUZZ_SECONDS
	@.setup/packages build fuzz
	@+$(SUBMAKE) CONFIG=fuzz CC=clang CXX=clang++ $(addprefix fuzz/,$(FUZZ_TARGETS))

$(FUZZERS)/reader $(FUZZERS)/dispatch: $(FUZZERS)/%: $(call objects,tests/fuzz/%.c) \
        $(call objects,tests/support/service.c tests/support/shapes.c tests/support/random.c) \
        $(BUILD)/libserver.a $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $^ $(SERVER_LIBS) -o $@

$(FUZZERS)/pattern: $(call objects,tests/fuzz/pattern.c) $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $^ $(IO_LIBS) -o $@

$(addprefix $(FUZZERS)/,$(PATTERN_FUZZERS)): $(FUZZERS)/pattern
	@ln -sf pattern $@

$(FUZZERS)/%: $(FUZZERS)/reader
	@ln -sf reader $@

fuzz_seeds = $(if $(filter dispatch,$(1)),tests/fuzz/requests,\
                 $(or $(wildcard tests/fuzz/patterns/$(1)),tests/samples))

# The daemon keeps what a request stores, so only its exit can show a leak.
fuzz/dispatch: FUZZ_FLAGS := -detect_leaks=0

fuzz/%: $(FUZZERS)/%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=60 -malloc_limit_mb=512 \
	    $(FUZZ_FLAGS) -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* $(call fuzz_seeds,$*) \
	    >$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "Fuzzing $*: $$(tail -n 1 $(BUILD)/$*.log)"
