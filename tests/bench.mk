# Benchmarks. Each tests/bench/*.c is a program of its own; the folders there make up `make bench`.

# Installed peers and generated meshes. Clones may share one.
BENCH_CACHE ?= build/bench-cache
BENCH_PROGRAMS := $(addprefix $(BUILD)/bench/,generate library constant)
EMBREE_LIBS = $(if $(wildcard /usr/include/embree4),-lembree4,-lembree3)

.PHONY: bench bench-programs

bench: ## measure beside the peers; ROWS, SHAPES, SIZES and ROUNDS pick parts
	@.setup/packages build bench >&2
	@+$(SUBMAKE) bench-programs >&2
	@python3 -B tests/bench/run.py --build $(BUILD) --cache '$(BENCH_CACHE)' \
	    --rows $(ROWS) --shapes $(SHAPES) --sizes $(SIZES) --rounds $(ROUNDS)

bench-programs: $(BUILD)/selvaged $(BENCH_PROGRAMS)
	@:

BENCH_SUPPORT := $(call objects,tests/support/shapes.c tests/support/random.c) $(BUILD)/libselvage.a
$(BUILD)/bench/generate: $(call objects,$(wildcard tests/bench/work/*.c)) $(BENCH_SUPPORT)
$(BUILD)/bench/library: $(call objects,$(wildcard tests/bench/library/*.c)) $(BENCH_SUPPORT)
$(BUILD)/bench/library: PEER_LIBS = $(EMBREE_LIBS)
$(BUILD)/bench/constant: $(call objects,tests/bench/peers/constant.c)
$(BUILD)/bench/constant: PEER_LIBS = -lmicrohttpd
$(BUILD)/bench/mesh_region: $(call objects,tests/bench/mesh_region.c) $(BUILD)/libselvage.a
$(BENCH_PROGRAMS) $(BUILD)/bench/mesh_region:
	@mkdir -p $(@D)
	@$(LINK) $^ $(PEER_LIBS) -lm -pthread -o $@

.PHONY: bench-fairness

bench-fairness: $(BUILD)/selvaged ## one tenant's latency under another's load; ROWS picks loads
	@python3 -B tests/bench/fairness.py $< --rows $(ROWS)

.PHONY: bench-mesher

bench-mesher: $(BUILD)/bench/mesh_region ## meshing flat pieces, beside Shewchuk's Triangle
	@python3 -B tests/bench/mesher.py '$(BENCH_CACHE)' $< $(ROUNDS)

.PHONY: bench-sew

bench-sew: $(BUILD)/bench/sew ## time and peak memory of sewing 100,000 and 1,000,000 triangles
	@for method in weld bridge; do for triangles in 100000 1000000; do \
	    $< $$method $$triangles || exit; done; done

$(BUILD)/bench/%: $(call objects,tests/bench/%.c) $(BUILD)/libsupport.a $(LIBRARIES)
	@mkdir -p $(@D)
	@$(LINK) $^ $(CHECK_LIBS) $(SERVER_LIBS) -o $@

.PHONY: bench-upload-memory

# 732 and 2,310 cells a side are 1 and 10 million triangles.
bench-upload-memory: $(BUILD)/selvaged $(BUILD)/bench/write_sheet ## peak memory of an upload in each format
	@tests/bench/upload_memory.sh $^ 732 2310
