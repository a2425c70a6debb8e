# make          build build/gloss        make install    also uninstall, dist and deb
# make run      open a demo              make lint       also asan, tsan and fuzz
# make test     run the tests            make bench      MODELS=folder [JKIND=executable]
#
# docs/developing.md and docs/installing.md describe every target.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PACKAGES = z3 gmp ncursesw libedit libpcre2-8 jansson inih nettle

JOBS := $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(JOBS) --no-print-directory
endif

# pkg-config is asked once, at the first use, which comes after `needs` has installed it.
ask = $(eval $1 := $$(shell $(PKG_CONFIG) $2))$($1)
PACKAGE_FLAGS = $(call ask,PACKAGE_FLAGS,--cflags $(PACKAGES))
PACKAGE_LIBS = $(call ask,PACKAGE_LIBS,--libs $(PACKAGES))

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wwrite-strings -Wundef $(if $(WERROR),-Werror)
COMPILE = -std=c11 -D_GNU_SOURCE -pthread -I. -I$(BUILD) \
	$(patsubst -I%,-isystem %,$(PACKAGE_FLAGS)) $(WARNINGS) $(CPPFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -Wl,--as-needed $(PACKAGE_LIBS) -lcsv -lm -o $@

# Announces a step in two words; V=1 shows the commands in full.
say = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $1' &&))

SOURCES := $(sort $(shell find core lustre tui -name '*.c' ! -path tui/main.c))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)
SUPPORT = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
UNITS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
FEATURES := $(sort $(notdir $(patsubst %/,%,$(dir $(wildcard tui/features/*/*.c)))))
THEMES := $(sort $(wildcard themes/*.theme))

.PHONY: all run test unit-test bench needs clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/gloss

run: all
	$(BUILD)/gloss $(BUILD)/demos/brakes.lus

# ONLY='solver cli/test_check' runs the test files whose paths hold one of those words.
NEEDS_test = cmocka python3 tmux ps
test: all $(UNITS)
	@GLOSS=$(abspath $(BUILD))/gloss python3 tests/run.py $(addprefix --only ,$(ONLY)) \
		$(UNITS) $(wildcard tests/cli/test_*.py tests/screen/test_*.py)

NEEDS_unit-test = cmocka python3
unit-test: $(UNITS)
	@python3 tests/run.py $(addprefix --only ,$(ONLY)) $(filter-out %/$(EXCEPT)_test,$(UNITS))

NEEDS_bench = python3
bench: all
	$(if $(MODELS),,$(error usage: make bench MODELS=folder [JKIND=executable] [ARGS='--every 10']))
	python3 tests/bench/bench.py --gloss $(BUILD)/gloss $(if $(JKIND),--jkind '$(JKIND)') $(ARGS) \
		'$(MODELS)'

clean:
	rm -rf $(BUILD)

# All that the goals need is looked for at once, so that apt runs once.
needs:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' .make/need \
		compiler pkg-config $(PACKAGES) csv.h $(foreach goal,$(MAKECMDGOALS),$(NEEDS_$(goal)))

$(BUILD)/%.o: %.c | needs
	@mkdir -p $(@D)
	$(call say,compile $<) $(CC) $(COMPILE) $(CFLAGS) -MMD -MP -c $< -o $@

# The lists are rewritten only when they change, so that a removed file is noticed too.
update = mkdir -p $(@D) && { $1; } >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

$(BUILD)/sources.list: FORCE
	@$(call update,echo $(SOURCES))

$(BUILD)/features.inc: FORCE
	@$(call update,printf 'FEATURE(%s)\n' $(FEATURES))

# The themes are built in, each as {"name", (const char[]){bytes, 0}}.
$(BUILD)/themes.inc: $(THEMES)
	@mkdir -p $(@D)
	@for theme in $(THEMES); do \
		echo "{\"$$(basename $$theme .theme)\", (const char[]){"; \
		od -An -v -td1 $$theme | sed 's/[0-9][0-9]*/&,/g'; echo '0}},'; \
	done >$@

$(BUILD)/tui/features.o: $(BUILD)/features.inc
$(BUILD)/tui/text/theme.o: $(BUILD)/themes.inc

$(BUILD)/libgloss.a: $(OBJECTS) $(BUILD)/sources.list
	@rm -f $@
	$(call say,archive $@) $(AR) rcsT $@ $(OBJECTS)

# Until it is installed, gloss finds its demos beside itself.
$(BUILD)/demos: FORCE
	@mkdir -p $(@D) && ln -sfn '$(CURDIR)/demos' $@

$(BUILD)/gloss: $(BUILD)/tui/main.o $(BUILD)/libgloss.a | $(BUILD)/demos
	$(call say,link $@) $(LINK)

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(SUPPORT) $(BUILD)/libgloss.a
	$(call say,link $@) $(LINK) $$($(PKG_CONFIG) --libs cmocka)

include .make/checks.mk .make/install.mk

-include $(wildcard $(patsubst %.c,$(BUILD)/%.d,$(filter %.c,$(CODE))))
