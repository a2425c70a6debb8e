# The manual, the picture, installing and packages.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*GLOSS_VERSION "\(.*\)"/\1/p' tui/version.h)
ROOT = $(DESTDIR)$(PREFIX)

.PHONY: manual picture install uninstall dist deb

$(BUILD)/man/tables: $(BUILD)/man/tables.o $(BUILD)/libgloss.a
	$(call say,link $@) $(LINK)

# The page with its lists of commands, options and keys brought up to date.
$(BUILD)/man/gloss.1: man/gloss.1 $(BUILD)/man/tables
	@$(BUILD)/man/tables <$< >$@

test: $(BUILD)/man/gloss.1

manual: $(BUILD)/man/gloss.1
	cp $< man/gloss.1

NEEDS_picture = python3 tmux
picture: all
	GLOSS=$(abspath $(BUILD))/gloss python3 -m docs.picture docs/screen.svg docs/screen.txt

$(BUILD)/completion.%: $(BUILD)/gloss
	@$< completion $* >$@

# Each entry is SOURCE:DESTINATION, the latter under PREFIX.
PAGES = $(BUILD)/man/gloss.1 $(wildcard man/*.[57])
DATA = $(foreach page,$(PAGES),$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach file,$(THEMES) $(shell find demos -type f),$(file):share/gloss/$(file)) \
	$(foreach file,$(wildcard *.md docs/*.md docs/*.svg),$(file):share/doc/gloss/$(file)) \
	$(BUILD)/completion.bash:share/bash-completion/completions/gloss \
	$(BUILD)/completion.zsh:$(ZSH_FOLDER)/_gloss
ZSH_FOLDER = share/zsh/site-functions

install: all $(PAGES) $(BUILD)/completion.bash $(BUILD)/completion.zsh
	install -D -m 755 $(BUILD)/gloss '$(ROOT)/bin/gloss'
	@for entry in $(DATA); do \
		install -D -m 644 "$${entry%:*}" '$(ROOT)'/"$${entry##*:}" || exit; \
	done

# Files that others have put into gloss's folders stay.
uninstall:
	rm -f '$(ROOT)/bin/gloss'
	@for entry in $(DATA); do rm -f '$(ROOT)'/"$${entry##*:}" || exit; done
	@for folder in '$(ROOT)/share/gloss' '$(ROOT)/share/doc/gloss'; do \
		[ ! -d "$$folder" ] || find "$$folder" -depth -type d -empty -delete; \
	done

dist:
	@.make/need git && mkdir -p $(BUILD)
	git archive --prefix=gloss-$(VERSION)/ -o $(BUILD)/gloss-$(VERSION).tar.gz HEAD

NEEDS_deb = dpkg-shlibdeps
DEB_ROOT = $(BUILD)/deb/debian/gloss
deb: all
	rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(DEB_ROOT) PREFIX=/usr ZSH_FOLDER=share/zsh/vendor-completions
	.make/deb $(BUILD) $(VERSION)
