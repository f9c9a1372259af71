# Tests of the image, the compose files, and the README's commands on a bare system.

.PHONY: test-image image-tests test-clean-root

test-image: ## build the Docker image, run the curl suite against it, and check the compose files and the proxy
	@.setup/packages test
	@+$(SUBMAKE) image-tests

image-tests: $(NODE_MODULES) $(PROMTOOL) $(NGINX)
	@tests/deploy/test_runtime_packages.sh
	@tests/deploy/test_compose.sh
	@tests/deploy/test_proxy.sh $(NGINX)
	@tests/deploy/test_image.sh

test-clean-root: ## try `make run` and `make test`, or ONLY one, in a minimal Debian (slow)
	@.setup/packages test
	@+$(SUBMAKE) $(NODE_MODULES)
	@tests/deploy/test_clean_root.sh $(ONLY)
