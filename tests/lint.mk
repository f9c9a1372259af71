# Linters. One file alone: make tidy/lib/geometry/analysis/weld.c

project_files = $(shell find api docker lib server tests .ci .setup -name node_modules -prune -o \
                        -type f \( $(1) \) -print 2>/dev/null)
C_SOURCES = $(call project_files,-name '*.c' -o -name '*.cpp')
C_FILES = $(C_SOURCES) $(call project_files,-name '*.h')
SHELL_SCRIPTS = .ci/run .setup/packages .setup/unpack $(call project_files,-name '*.sh')
BIOME := tests/node_modules/.bin/biome check

.PHONY: lint format lint-format lint-layers lint-tidy lint-shell lint-python lint-scripts lint-openapi

lint: ## install the linters if they are missing, and run them
	@.setup/packages build test lint
	@+$(SUBMAKE) lint-format lint-layers lint-shell lint-python lint-scripts lint-web lint-client lint-openapi lint-tidy

format: $(NODE_MODULES) ## format the sources in place
	clang-format -i $(C_FILES)
	$(BIOME) --write api server tests

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	@tests/check_layers.sh > /dev/null

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_SCRIPTS)

lint-python:
	@flake8 --max-line-length 100 $(call project_files,-name '*.py')

lint-scripts: $(NODE_MODULES)
	@$(BIOME) --error-on-warnings api server tests

lint-openapi: $(NODE_MODULES)
	@REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true \
	    tests/node_modules/.bin/redocly lint --config tests/redocly.yaml api/openapi.json

lint-tidy:
	@+$(SUBMAKE) $(addprefix tidy/,$(C_SOURCES))

tidy/%:
	@clang-tidy --quiet $* -- $(if $(filter %.cpp,$*),-std=c++17,-std=c11) \
	    -fno-caret-diagnostics $(call includes_for,$*)
