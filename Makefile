# `make help` lists the targets. Each CONFIG has a build folder of its own.

CONFIG ?= release
BUILD := $(if $(filter release,$(CONFIG)),build,build/$(CONFIG))
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || echo 2))
SUBMAKE = $(MAKE) --no-print-directory $(JOBS)

VERSION := $(shell sed -n 's/^.define SV_VERSION "\(.*\)"/\1/p' lib/include/selvage/base.h)
SOVERSION := 0

include server/packaging/compile.mk

LINK = $(CC) $(PROGRAM_FLAGS_$(CONFIG)) -Wl,-z,relro,-z,now $(LDFLAGS)

IO_LIBS := -ldraco -lmeshoptimizer -lexpat -lstdc++ -lm
SERVER_LIBS := -lmicrohttpd -lcjson -lsqlite3 -lpq -lcrypto -lz $(IO_LIBS) -pthread

objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
sources_in = $(sort $(wildcard $(foreach depth,* */* */*/*,$(1)/$(depth).c $(1)/$(depth).cpp)))
GEOMETRY_OBJECTS := $(call objects,$(call sources_in,lib/geometry))
IO_OBJECTS := $(call objects,$(call sources_in,lib/formats))
# The allocator is the daemon's alone: tests and fuzzers keep their own.
DAEMON_SOURCES := server/main.c server/memory/allocator.c server/memory/operator_new.cpp
SERVER_OBJECTS := $(call objects,$(filter-out $(DAEMON_SOURCES),$(call sources_in,server)))
LIBRARIES := $(BUILD)/libselvage-io.a $(BUILD)/libselvage.a

.PHONY: all programs run clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: ## build/selvaged, and the static and shared libraries
	@.setup/packages --check build
	@+$(SUBMAKE) programs

programs: $(BUILD)/selvaged $(LIBRARIES) $(LIBRARIES:.a=.so)
	@:

run: ## install what is missing, build, and run the daemon with ARGS
	@.setup/packages build
	@+$(SUBMAKE) web-packages-if-possible
	@+$(SUBMAKE) programs
	@echo 'Open $(ADDRESS_TO_OPEN) in a browser.'
	exec $(BUILD)/selvaged $(ARGS)

clean: ## remove all that was built
	rm -rf build

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/\1\t\2/p' Makefile server/*/*.mk tests/*.mk \
	    tests/deploy/*.mk api/client/wasm/*.mk | expand -t 17

$(BUILD)/libselvage.a: $(GEOMETRY_OBJECTS)
$(BUILD)/libselvage-io.a: $(IO_OBJECTS)
$(BUILD)/libserver.a: $(SERVER_OBJECTS)
$(BUILD)/%.a: Makefile
	@mkdir -p $(@D)
	@echo "AR $@"
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/libselvage.so.$(VERSION): $(GEOMETRY_OBJECTS)
$(BUILD)/libselvage.so.$(VERSION): SHARED_LIBS := -lm
$(BUILD)/libselvage-io.so.$(VERSION): $(IO_OBJECTS) $(BUILD)/libselvage.so
# A program's own run path does not reach the libraries that its libraries need.
$(BUILD)/libselvage-io.so.$(VERSION): private SHARED_LIBS := $(IO_LIBS) -Wl,-rpath,'$$ORIGIN'
$(BUILD)/%.so.$(VERSION): server/packaging/%.map Makefile
	@echo "LINK $@"
	@$(LINK) -shared -Wl,-soname,$*.so.$(SOVERSION) \
	    -Wl,--version-script=server/packaging/$*.map $(filter %.o %.so,$^) $(SHARED_LIBS) -o $@

$(BUILD)/%.so: $(BUILD)/%.so.$(VERSION)
	@ln -sf $(<F) $@.$(SOVERSION)
	@ln -sf $(<F) $@

# The assembler embeds these files, so the compiler does not list them as dependencies.
$(call objects,server/handlers/service.c): api/openapi.json
$(call objects,server/store/migrations/migrations.c): $(wildcard server/store/migrations/*.sql)
$(call objects,server/handlers/drape/drape_key.c): build/solver_digest

# The solver's version, which keeps a drape that another solver made from answering a repeat.
build/solver_digest: $(sort $(shell find lib/geometry lib/include -name '*.[ch]'))
	@mkdir -p $(@D)
	@cat $^ | sha256sum >$@.$$$$ && mv $@.$$$$ $@

$(BUILD)/selvaged: $(call objects,$(DAEMON_SOURCES)) $(BUILD)/libserver.a $(LIBRARIES)
	@echo "LINK $@"
	@$(LINK) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free $^ $(SERVER_LIBS) -o $@

include server/web/web.mk
include api/client/wasm/wasm.mk
include server/packaging/install.mk
include tests/fuzz.mk
include tests/tests.mk
include tests/abi.mk
include tests/browser.mk
include tests/client.mk
include tests/bench.mk
include tests/install.mk
include tests/deploy/deploy.mk
include tests/lint.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
