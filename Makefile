# Tasks for users and developers. docs/releasing.md describes each.

# cargo's profile: quick compiles sooner, and release is what R CMD INSTALL builds.
PROFILE ?= quick
# Runs only the test files (R) or tests (Rust) whose names match.
FILTER ?=

LIB := $(CURDIR)/.cache/lib
MANIFEST := --manifest-path src/rust/Cargo.toml
BUILD = DUALQNET_PROFILE=$(PROFILE) DUALQNET_TARGET_DIR=rust/target
# configure decides which cargo features this compiler allows.
FEATURES = $$(./configure >/dev/null && grep -o -e '--features=[a-z0-9]*' src/Makevars)

export PATH := $(PATH):$(HOME)/.cargo/bin
export R_LIBS := $(LIB)$(if $(R_LIBS),:$(R_LIBS))
export DUALQNET_REFERENCE ?= $(realpath ../shared/data)

.NOTPARALLEL:
.PHONY: demo install document test test-r test-rust lint dist check check-conda check-manual \
  site coverage coverage-rust coverage-r memcheck engines bench accuracy studies

demo: setup-demo install
	Rscript tools/demo.R

setup-%:
	@mkdir -p "$(LIB)"
	tools/setup.sh $*

install:
	@mkdir -p "$(LIB)"
	$(BUILD) R CMD INSTALL --library="$(LIB)" .

document:
	$(BUILD) ./configure
	cd src && R CMD SHLIB -o dualqnet.so init.c
	Rscript tools/document.R
	Rscript tools/copyrights.R > inst/COPYRIGHTS

test: setup-test test-rust test-r

test-rust:
	cargo test $(MANIFEST) --locked --package dualqnet-core --profile $(PROFILE) $(FEATURES) $(FILTER)

test-r: install
	NOT_CRAN=true Rscript -e 'testthat::test_dir("tests/testthat", filter = "$(FILTER)", package = "dualqnet", load_package = "installed", reporter = "check")'

lint: setup-lint install
	cargo fmt $(MANIFEST) --all --check
	cargo clippy $(MANIFEST) --locked --workspace --all-targets $(FEATURES) -- --deny warnings
	Rscript tools/lint.R
	Rscript tools/copyrights.R | diff inst/COPYRIGHTS - || { echo "Run make document."; exit 1; }

dist: setup-check
	tools/dist.sh

check: dist
	tools/check.sh .cache/check --no-manual

check-conda: dist
	tools/with-conda.sh tools/check.sh .cache/check-conda --no-manual

check-manual:
	R_RD4PDF=times,hyper R CMD Rd2pdf --batch --force --no-preview --output=.cache/dualqnet.pdf .

site: setup-site install
	Rscript -e 'options(pkgdown.internet = FALSE); pkgdown::build_site(install = FALSE, new_process = FALSE, preview = FALSE)'

coverage: setup-coverage coverage-rust coverage-r

# conda-forge's Rust comes with LLVM's tools. Threads would contend for the coverage counters.
coverage-rust:
	tools/with-conda.sh cargo llvm-cov $(MANIFEST) --package dualqnet-core --profile quick \
	  -- --test-threads=1 $(FILTER)

# covr deletes every object file under src, so cargo's cache is kept elsewhere.
coverage-r:
	DUALQNET_PROFILE=quick DUALQNET_TARGET_DIR="$(CURDIR)/.cache/coverage" NOT_CRAN=true \
	  Rscript -e 'covr::package_coverage()'

# valgrind hides AVX-512, so this also runs the AVX2 kernels on a processor that has both.
memcheck: install
	Rscript tools/memcheck.R --torture
	R --no-echo --no-save --file=tools/memcheck.R \
	  -d "valgrind --error-exitcode=1 --fair-sched=yes --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite"

engines: setup-engines install
	tools/check-engines.sh postgres
	tools/check-engines.sh spark

bench accuracy studies: PROFILE = release

bench: install
	Rscript bench/run.R

accuracy: install
	Rscript bench/accuracy.R

studies: install
	Rscript inst/studies/run.R
