# The libraries and their headers against a description of the last release.

ABI_ARGUMENTS := lib/include build tests/abi/release

.PHONY: test-abi abi-description abi-libraries

test-abi: abi-libraries ## check that the libraries break no program written against the release
	@tests/abi/interface.sh compare $(ABI_ARGUMENTS)

abi-description: test-abi ## at a release, describe its libraries in tests/abi/release
	@tests/abi/interface.sh describe $(ABI_ARGUMENTS)

abi-libraries:
	@.setup/packages build abi
	@+$(SUBMAKE) CONFIG=release build/libselvage.so build/libselvage-io.so
