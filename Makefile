export PATH := $(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/fuzz/bin:$(PATH)

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
JAR := build/libs/decant-$(VERSION).jar
NOTICES := build/THIRD-PARTY-NOTICES.txt
TOOLS := .tools/fetched
SCRIPTS := .ci/run integration/sql scripts/acceptance scripts/fetch-tools scripts/gradle $(wildcard deploy/*.sh)
GRADLE_FILES := build.gradle settings.gradle
RUST_FILES := Cargo.toml Cargo.lock $(shell find rust -type f -not -path '*/tests/*' -not -path 'rust/fuzz/*')
MARKS := not thorough
REPOSITORY ?= build/repository
classpaths = $(1:%=build/integration/%.classpath)

ifeq ($(shell uname -sm),Linux x86_64)
# Linking with zig lets the library load on an old glibc, whatever this machine has.
BUILD_LIBRARY := cargo zigbuild --target x86_64-unknown-linux-gnu.2.17
LIBRARY := target/x86_64-unknown-linux-gnu/release/libdecant.so
else
BUILD_LIBRARY := cargo build
LIBRARY := target/release/libdecant.$(if $(filter Darwin,$(shell uname -s)),dylib,so)
endif
GRADLE := scripts/gradle -Plibrary=$(LIBRARY)

.PHONY: jar publish demo test test-all lint test-rust test-java test-hive test-cluster test-size fuzz soak bench format clean
.DELETE_ON_ERROR:

jar: $(JAR)

$(TOOLS): scripts/fetch-tools
	scripts/fetch-tools
	touch $@

.tools/%.fetched: $(TOOLS)
	scripts/fetch-tools $*
	touch $@

$(LIBRARY): $(RUST_FILES) $(TOOLS)
	$(BUILD_LIBRARY) --locked --release --package decant-jni
	touch $@

$(NOTICES): Cargo.lock scripts/notices.py $(TOOLS)
	mkdir -p $(@D)
	python scripts/notices.py > $@

$(JAR): $(LIBRARY) $(NOTICES) $(GRADLE_FILES) LICENSE $(shell find java/src/main -type f)
	$(GRADLE) jar
	touch $@

build/integration/%.classpath: $(GRADLE_FILES) $(TOOLS) $(shell find integration/src -type f)
	$(GRADLE) $*Classpath
	touch $@

publish: $(JAR)
	$(GRADLE) publish -Prepository=$(abspath $(REPOSITORY))

demo: $(JAR) $(call classpaths,hive3)
	python integration/demo/demo.py

test: lint test-rust test-java test-hive

test-all: MARKS :=
test-all: test test-cluster demo
	scripts/acceptance 1

lint: $(TOOLS)
	cargo fmt --check
	cargo clippy --locked --all-targets --all-features -- --deny warnings
	cargo deny --log-level error check licenses bans
	$(GRADLE) lint
	shellcheck $(SCRIPTS)
	ruff format --check
	ruff check
	mypy

test-rust: $(TOOLS)
	cargo test --locked

test-java: $(JAR)
	$(GRADLE) test

test-hive: $(JAR) $(call classpaths,hive3 hive4 spark spark33 hadoop) .tools/databases.fetched
	cargo build --locked --package decant-jni --features fault-injection
	pytest --numprocesses 2 --dist loadfile -m "$(MARKS)"

# The cluster gets a network of its own, with only loopback, and no process of it outlives the tests.
test-cluster: $(JAR) $(call classpaths,cluster llap) .tools/azurite.fetched
	timeout --signal KILL 20m unshare --map-root-user --net --uts --pid --fork --kill-child --mount-proc \
	  pytest -s --tb=short integration/cluster

test-size: $(JAR) $(call classpaths,hive3)
	pytest -s integration/size

fuzz: .tools/fuzz.fetched
	python integration/reliability/fuzz.py $(FUZZ)

soak: $(JAR) $(call classpaths,hive3)
	PYTHONPATH=integration/tests python integration/reliability/soak.py $(SOAK)

bench: $(JAR) $(call classpaths,hive3 spark)
	$(GRADLE) benchClasspath poiClasspath
	cargo build --locked --release --package decant-core --examples
	python integration/bench/bench.py $(BENCH)

format: $(TOOLS)
	cargo fmt
	$(GRADLE) format
	ruff format

clean:
	rm -rf build target .gradle
