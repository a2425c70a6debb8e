# Lint, sanitizers and fuzzing.

CODE := $(sort $(shell find core lustre tui tests $(wildcard man) -name '*.[ch]'))
SCRIPTS = .ci/run .make/need .make/deb
SANITIZE = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: lint lint-format lint-tidy lint-c23 lint-scripts lint-manual format asan tsan fuzz

NEEDS_lint = cmocka clang-format-22 clang-tidy-22 shellcheck mandoc
lint: lint-format lint-tidy lint-c23 lint-scripts lint-manual

lint-format: | needs
	$(call say,clang-format) clang-format-22 --dry-run --Werror $(CODE)

# With its usual budget for one function, the analyser takes most of CI's time.
TIDY_FLAGS = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=50000

# A stamp follows its object, and so the headers too: only what changed is looked at again.
lint-tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(CODE)))

$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	$(call say,clang-tidy $*.c) clang-tidy-22 --quiet $*.c -- $(COMPILE) $(TIDY_FLAGS)
	@touch $@

# C23, which GCC now takes by default, has keywords that C11 leaves free.
lint-c23: $(BUILD)/features.inc $(BUILD)/themes.inc | needs
	$(call say,read as C23) $(CC) $(COMPILE) -std=c23 -Werror -fsyntax-only $(filter %.c,$(CODE))

lint-scripts: | needs
	$(call say,shellcheck) shellcheck $(SCRIPTS)

# In their own folder, mandoc finds the pages that they refer to.
lint-manual: | needs
	$(call say,mandoc) cd man && mandoc -T lint *.[1-9]

NEEDS_format = clang-format-22
format: | needs
	$(call say,clang-format) clang-format-22 -i $(CODE)

asan:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' test

# The parser has no threads, and its test of nesting goes deeper than ThreadSanitizer can follow.
tsan:
	@TSAN_OPTIONS='halt_on_error=1' \
		$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread' unit-test \
		EXCEPT=lustre_diagnostics

# make fuzz runs each target for FUZZ_SECONDS, one after the other; TARGETS=lustre runs that one.
# The corpus that grows, and each finding, stay in build/fuzz.
TARGETS = $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS = 600
FUZZ = $(BUILD)/fuzz
SEEDS_lustre = demos
FLAGS_command = -close_fd_mask=3

NEEDS_fuzz = libfuzzer
fuzz: | needs
	@$(MAKE) BUILD=$(FUZZ) CC=clang-22 CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(TARGETS:%=$(FUZZ)/tests/fuzz/%_fuzz)
	@mkdir -p $(TARGETS:%=$(FUZZ)/corpus/%) $(FUZZ)/findings
	$(foreach target,$(TARGETS),$(call run_fuzzer,$(target)) &&) true

# In a folder of its own, for the sanitizers of a forked job leave notes where they run.
run_fuzzer = (cd $(FUZZ) && tests/fuzz/$1_fuzz -max_total_time=$(FUZZ_SECONDS) -max_len=4096 \
	-timeout=30 -artifact_prefix=findings/$1- -print_final_stats=1 $(FLAGS_$1) $(ARGS) \
	corpus/$1 $(foreach seeds,tests/fuzz/seeds/$1 $(SEEDS_$1),'$(CURDIR)/$(seeds)'))

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/libgloss.a
	$(call say,link $@) $(LINK) -fsanitize=fuzzer
