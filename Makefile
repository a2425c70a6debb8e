BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES = z3 gmp ncursesw libedit libpcre2-8 jansson inih

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wwrite-strings -Wundef
PACKAGE_FLAGS := $(shell pkg-config --cflags $(PACKAGES) | sed 's/-I/-isystem /g')
COMPILE = -std=c11 -D_GNU_SOURCE -pthread -I. -I$(BUILD) $(PACKAGE_FLAGS) $(WARNINGS)
LIBS := -pthread -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcsv -lm

SOURCES := $(sort $(shell find core lustre tui -name '*.c' ! -path tui/main.c))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)
SUPPORT = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
UNITS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
FEATURES := $(sort $(notdir $(patsubst %/,%,$(dir $(wildcard tui/features/*/*.c)))))
THEMES := $(sort $(wildcard themes/*.theme))

.PHONY: all test clean FORCE
.SECONDARY:

all: $(BUILD)/gloss

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Rewritten only when the list changes.
$(BUILD)/features.inc: FORCE
	@mkdir -p $(@D)
	@for name in $(FEATURES); do echo "FEATURE($$name)"; done >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

# The themes are built in, each as {"name", (const char[]){bytes, 0}}.
$(BUILD)/themes.inc: $(THEMES)
	@mkdir -p $(@D)
	@for theme in $(THEMES); do \
		echo "{\"$$(basename $$theme .theme)\", (const char[]){"; \
		od -An -v -td1 $$theme | sed 's/[0-9][0-9]*/&,/g'; echo '0}},'; \
	done >$@

$(BUILD)/tui/features.o: $(BUILD)/features.inc
$(BUILD)/tui/text/theme.o: $(BUILD)/themes.inc

$(BUILD)/libgloss.a: $(OBJECTS)
	@rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/gloss: $(BUILD)/tui/main.o $(BUILD)/libgloss.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(SUPPORT) $(BUILD)/libgloss.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -lcmocka -o $@

test: $(UNITS)
	@for unit in $(UNITS); do $$unit || exit 1; done

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
