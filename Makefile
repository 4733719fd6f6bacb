# SPDX-License-Identifier: GPL-2.0
TOP := .
BUILD ?= build

include scripts/flags.mk

SOURCES := $(sort $(shell find user -name '*.c') $(wildcard module/engine/*.c module/probes/*.c \
		  module/engine/arch/$(ENGINE_ARCH)/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o)
MAIN := $(BUILD)/obj/user/main.o

all: tool $(if $(wildcard $(KDIR)/Makefile),module)

tool: $(BUILD)/libkaliper.a $(BUILD)/kaliper

$(BUILD)/kaliper: $(OBJECTS) $(BUILD)/obj/sources
	$(call step,LD,$(@F)) $(CC) $(TOOL_CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(TOOL_LIBS)

$(BUILD)/libkaliper.a: $(filter-out $(MAIN),$(OBJECTS)) $(BUILD)/obj/sources
	$(call step,AR,$(@F)) rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

# The dependency file names its target by variable, as BUILD has several spellings.
$(BUILD)/obj/%.o: %.c $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(TOOL_CPPFLAGS) $(TOOL_CFLAGS) -MMD -MP -MT '$$(BUILD)/obj/$*.o' \
		-c -o $@ $<

# Rewritten only when they differ, so that new flags recompile and a deleted source relinks.
$(BUILD)/obj/sources: export STATE = $(SOURCES)
$(BUILD)/obj/flags: export STATE = $(CC) $(TOOL_CPPFLAGS) $(TOOL_CFLAGS) $(LDFLAGS) $(TOOL_LIBS)
$(BUILD)/obj/flags $(BUILD)/obj/sources: FORCE
	$(if $(LIBRARY_LIBS),,$(error $(PKG_CONFIG) does not find $(LIBRARIES); \
		"scripts/packages.sh tool" installs them))
	@mkdir -p $(@D) && echo "$$STATE" | cmp -s - $@ || echo "$$STATE" >$@

module:
	$(call step,KBUILD,kaliper.ko) scripts/build-module.sh $(KDIR) $(BUILD)/kbuild .
	@cp $(BUILD)/kbuild/kaliper.ko $(BUILD)/ && cp $(BUILD)/kaliper.ko .

# Without the module the tool still runs, and says what it lacks.
run:
	@scripts/packages.sh tool headers
	@$(MAKE) tool
	-@test ! -e $(KDIR)/Makefile || $(MAKE) module
	@scripts/run.sh $(BUILD)/kaliper $(ARGS)

vm: export COMMAND = $(or $(value SH),kaliper $(value ARGS))
vm:
	@selftests/guest/vm.sh "$$COMMAND"

test:
	@selftests/guest/test.sh

test-debug:
	@selftests/guest/test.sh debug

test-matrix:
	@selftests/guest/matrix.sh

test-install:
	@selftests/install/test.sh

bench:
	@scripts/packages.sh tool bench
	@$(MAKE) tool
	@$(MAKE) -C bench

format:
	@scripts/lint.sh --format $(FILES)

lint: export LINT_FLAGS = $(TOOL_CPPFLAGS) $(TOOL_CFLAGS)
lint:
	@scripts/lint.sh $(FILES)

clean:
	rm -rf $(BUILD) kaliper.ko

include scripts/install.mk
-include $(OBJECTS:.o=.d)

.PHONY: all tool module run vm test test-debug test-matrix test-install bench format lint clean FORCE
.DELETE_ON_ERROR:
