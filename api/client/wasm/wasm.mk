# The client's module for local picking: the daemon's handlers and the library, as WebAssembly.

WASM_RULES := $(lastword $(MAKEFILE_LIST))
WASM_MODULE := build/wasm/picking.wasm
WASM_CC := clang --target=wasm32-wasi

# The linker drops what the routes of requests.c do not reach.
WASM_SOURCES := $(wildcard api/client/wasm/*.c lib/geometry/*.c) \
    $(foreach folder,analysis base bvh lists query sew space,$(call sources_in,lib/geometry/$(folder))) \
    $(addprefix lib/formats/,json/json_value.c text/encoding.c text/json_scan.c) \
    $(addprefix server/base/,buffer.c clock.c fault.c json_writer.c keywords.c) \
    $(addprefix server/routing/,etag.c message.c problem.c url.c) \
    $(call sources_in,server/model) server/store/encoding/mesh_encoding.c \
    server/state/session_items.c \
    $(call sources_in,server/handlers/call) server/handlers/meshes/mesh_json.c \
    $(filter-out %/carry.c %/on_body.c,$(call sources_in,server/handlers/sessions)) \
    $(filter-out %/document.c,$(call sources_in,server/json))
WASM_OBJECTS := $(WASM_SOURCES:%=build/wasm/obj/%.o)

# The linter reads the module's own sources with these too.
INCLUDES_api := --target=wasm32-wasi -Iapi/client/wasm -Ilib/include -Ilib -Iserver -D_GNU_SOURCE

# Without contraction, sums and products round as they do in the daemon.
WASM_FLAGS := -std=c11 -Os -ffp-contract=off -Wall -Wextra $(if $(CI),-Werror)

# With the stack first, an overflow traps in place of overwriting data. The host sets the memory's
# limit, and src/local/module.ts has its initial size.
WASM_LINK_FLAGS := -nostartfiles -Wl,--no-entry,--strip-all,--export=malloc,--export=free \
    -Wl,--stack-first,-z,stack-size=1048576,--import-memory,--initial-memory=2097152

.PHONY: wasm

wasm: ## install what is missing, and build the module for local picking; the next build serves it
	@.setup/packages wasm
	@+$(SUBMAKE) $(WASM_MODULE)

# The workbench gets the module only where its tools are installed. Elsewhere an old one is removed,
# since its rules may no longer be the daemon's.
ifeq ($(shell .setup/packages --check wasm 2>/dev/null && echo found),found)
$(WEB_BUNDLE): $(WASM_MODULE)
else
.PHONY: remove-wasm
$(WEB_BUNDLE): remove-wasm
remove-wasm:
	@rm -f $(WASM_MODULE)
endif

$(WASM_MODULE): $(WASM_OBJECTS)
	@echo "LINK $@"
	@$(WASM_CC) $(WASM_LINK_FLAGS) $^ -o $@

build/wasm/obj/%.c.o: %.c $(WASM_RULES)
	@mkdir -p $(@D)
	@$(WASM_CC) $(WASM_FLAGS) $(INCLUDES_api) -MMD -MP -c $< -o $@

-include $(wildcard $(WASM_OBJECTS:.o=.d))
