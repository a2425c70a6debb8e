# Lint, sanitizers and fuzzing.

CODE := $(sort $(shell find core lustre tui tests $(wildcard man) -name '*.[ch]'))
SCRIPTS = .ci/run .make/need
SANITIZE = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: lint lint-format lint-tidy lint-scripts lint-manual format asan tsan

NEEDS_lint = cmocka clang-format clang-tidy shellcheck mandoc
lint: lint-format lint-tidy lint-scripts lint-manual

lint-format: | needs
	$(call say,clang-format) clang-format --dry-run --Werror $(CODE)

# A stamp follows its object, and so the headers too: only what changed is looked at again.
lint-tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(CODE)))

$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	$(call say,clang-tidy $*.c) clang-tidy --quiet $*.c -- $(COMPILE) -fno-caret-diagnostics
	@touch $@

lint-scripts: | needs
	$(call say,shellcheck) shellcheck $(SCRIPTS)

# Without -W, mandoc also asks that the pages which these refer to are installed.
lint-manual: | needs
	$(call say,mandoc) mandoc -T lint -W warning $(wildcard man/*.[1-9]) </dev/null

NEEDS_format = clang-format
format: | needs
	$(call say,clang-format) clang-format -i $(CODE)

asan:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' test

tsan:
	@TSAN_OPTIONS='halt_on_error=1 ignore_noninstrumented_modules=1' \
		$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread' unit-test
