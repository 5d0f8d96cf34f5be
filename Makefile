# make          builds gpucc under build/, and names any package that is missing
# make demo     installs missing packages, builds, and runs an example
# make test     installs missing packages, builds, and runs the tests
# make install  copies a relocatable tree to PREFIX (/usr/local)
# make lint     runs clang-format, clang-tidy, ruff and mypy
# make bench    compares gpucc with nvcc on this machine's GPU
# make pack     makes build/pack: the run tests and benchmarks, for a machine without LLVM
# docs/development.md has the rest.

BUILD ?= build
PREFIX ?= /usr/local
LLVM_CONFIG ?= llvm-config-22
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1
# Set to -Werror in CI. A newer compiler's new warning should not stop a user's build.
WERROR ?=

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all demo test install lint bench pack conformance conformance-nvcc random-programs clean

# The real work is in make/, which can only be read once LLVM is installed.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
INNER = $(MAKE) $(JOBS) -f make/build.mk
export BUILD PREFIX LLVM_CONFIG CFLAGS CXXFLAGS WERROR

all install bench pack conformance conformance-nvcc:
	@scripts/packages check build
	@+$(INNER) $@

demo:
	@scripts/packages install build
	@+$(INNER) $@

test random-programs:
	@scripts/packages install build test
	@scripts/conda-packages install
	@+$(INNER) $@

lint:
	@scripts/packages check build lint
	@+$(INNER) $@

clean:
	rm -rf $(BUILD)
