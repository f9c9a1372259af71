# How sources are compiled. Objects depend on this file and on no other makefile, so every flag
# that reaches the compiler belongs here.

COMPILE_RULES := $(lastword $(MAKEFILE_LIST))

PROGRAM_FLAGS_release := -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
PROGRAM_FLAGS_asan := -O1 -g -fsanitize=address,undefined,float-cast-overflow \
                      -fno-sanitize-recover=all -fno-omit-frame-pointer
PROGRAM_FLAGS_fuzz := $(PROGRAM_FLAGS_asan) -fsanitize=fuzzer-no-link
# Without intrinsics, so that one build shows the portable solver to give the same bits.
PROGRAM_FLAGS_tsan := -O1 -g -fsanitize=thread -DSV_PORTABLE_LANES
PROGRAM_FLAGS_coverage := -Og -g --coverage -fprofile-update=atomic

# gcc's plain -Wshadow also objects to a variable that is named after its type.
SHADOW_WARNING := $(if $(findstring clang,$(CC)),-Wshadow,-Wshadow=local)

# gcc makes a template's static data a "unique" symbol, which objcopy cannot make local in the
# installed archive.
NO_UNIQUE_SYMBOLS := $(if $(findstring clang,$(CXX)),,-fno-gnu-unique)

# Fused multiply-add breaks the watertight triangle test, so contraction stays off.
COMMON_FLAGS := $(PROGRAM_FLAGS_$(CONFIG)) -ffp-contract=off -fPIC -fvisibility=hidden \
                -Wall -Wextra -Wpedantic $(SHADOW_WARNING) -Wvla -Wformat=2 $(if $(CI),-Werror)
C_FLAGS := -std=c11 -Wstrict-prototypes -Wmissing-prototypes $(COMMON_FLAGS)
CXX_FLAGS := -std=c++17 $(NO_UNIQUE_SYMBOLS) $(COMMON_FLAGS)

# Include paths, by top folder.
INCLUDES_lib := -Ilib/include -Ilib
INCLUDES_server := -Ilib/include -Iserver -D_GNU_SOURCE -isystem /usr/include/postgresql
INCLUDES_tests := $(INCLUDES_server) -Ilib -Itests
includes_for = $(INCLUDES_$(firstword $(subst /, ,$(1))))

$(BUILD)/obj/%.c.o: %.c $(COMPILE_RULES)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(C_FLAGS) $(call includes_for,$<) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.cpp.o: %.cpp $(COMPILE_RULES)
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(CXX) $(CXX_FLAGS) $(call includes_for,$<) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@
