# SPDX-License-Identifier: GPL-2.0
# Installing and packaging.

PREFIX ?= /usr/local
HOSTCC ?= gcc
DEST := $(DESTDIR)$(PREFIX)
DKMS_SOURCE := $(DESTDIR)/usr/src/kaliper-$(VERSION)
TARBALL := $(BUILD)/kaliper-$(VERSION).tar.gz

# The tool writes its own manual and completions, so a cross build needs a native one too.
ifeq ($(firstword $(subst -, ,$(TARGET))),$(firstword $(subst -, ,$(MAKE_HOST))))
NATIVE := $(BUILD)/kaliper
else
NATIVE := $(BUILD)/native/kaliper
$(NATIVE): FORCE
	@env -u PKG_CONFIG_LIBDIR -u PKG_CONFIG_PATH -u PKG_CONFIG_SYSROOT_DIR $(MAKE) tool \
		BUILD=$(@D) CC=$(HOSTCC) AR=ar PKG_CONFIG=pkg-config CFLAGS= CPPFLAGS= LDFLAGS=
endif

# Each is made under $(BUILD) at the path that it has under $(PREFIX).
MANUAL := share/man/man1/kaliper.1 share/bash-completion/completions/kaliper \
	  share/zsh/site-functions/_kaliper share/fish/vendor_completions.d/kaliper.fish

$(BUILD)/share/man/%: WRITER = manual
$(BUILD)/share/bash-completion/%: WRITER = completion bash
$(BUILD)/share/zsh/%: WRITER = completion zsh
$(BUILD)/share/fish/%: WRITER = completion fish
$(MANUAL:%=$(BUILD)/%): $(NATIVE)
	$(call step,GEN,$(@F)) mkdir -p $(@D) && $< $(WRITER) >$@

install: install-tool install-manual

install-tool: $(BUILD)/kaliper
	$(call step,INSTALL,"$(DEST)/bin/kaliper") install -D -m 755 $< "$(DEST)/bin/kaliper"
	@install -D -m 644 uapi/kaliper.h "$(DEST)/include/kaliper.h"

install-manual: $(MANUAL:%=$(BUILD)/%)
	@for file in $(MANUAL); do install -D -m 644 $(BUILD)/$$file "$(DEST)/$$file" || exit; done

uninstall:
	@for file in bin/kaliper include/kaliper.h $(MANUAL); do rm -fv "$(DEST)/$$file" || exit; done

dkms-source:
	@rm -rf "$(DKMS_SOURCE)" && install -d "$(DKMS_SOURCE)"
	@cp -r dkms.conf Kbuild VERSION module uapi "$(DKMS_SOURCE)"

# Removing first makes a second run pick up changed sources. KERNELS lists releases to build for.
dkms-install:
	@scripts/packages.sh dkms headers
	@$(MAKE) dkms-uninstall
	@$(MAKE) dkms-source
	for kernel in $(or $(KERNELS),$$(uname -r)); do \
		env -u MAKEFLAGS dkms install kaliper/$(VERSION) -k $$kernel || exit; \
	done

dkms-uninstall:
	test -z "$$(dkms status kaliper/$(VERSION))" || dkms remove kaliper/$(VERSION) --all
	rm -rf "$(DKMS_SOURCE)"

dist:
	$(call step,TAR,$(TARBALL)) scripts/dist.sh $(TARBALL)

deb: dist
	@scripts/deb.sh $(TARBALL)

.PHONY: install install-tool install-manual uninstall dkms-source dkms-install dkms-uninstall dist deb
