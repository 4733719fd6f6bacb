# SPDX-License-Identifier: GPL-2.0
# A kselftest collection. TESTS narrows it by name: make run_tests TESTS='tool_* probe_ring'
TOP := ..
override BUILD := $(abspath $(or $(BUILD),$(TOP)/build))
OUTPUT := $(BUILD)/selftests
TESTS ?= *

include $(TOP)/scripts/flags.mk

ifeq ($(KSRC),)
KSRC := $(or $(shell $(TOP)/scripts/kernel-source.sh),$(error set KSRC to a kernel source tree))
endif
KSELFTEST := $(KSRC)/tools/testing/selftests

TEST_GEN_PROGS := $(basename $(sort $(wildcard $(TESTS:=.c))))
TEST_PROGS := $(sort $(wildcard $(TESTS:=.sh)))
# The tests find the tool and their fixtures beside themselves.
TEST_GEN_FILES := kaliper data
ifneq ($(and $(KDIR),$(wildcard $(KDIR)/Makefile)),)
TEST_GEN_FILES += kaliper_test_dma.ko
endif

HELPERS := $(patsubst %.c,$(OUTPUT)/obj/%.o,$(wildcard lib/*.c))
TOOL_CC := $(CC)
# lib.mk adds to these, and the tool's build must not inherit the result.
TOOL_ENV := CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)'

OVERRIDE_TARGETS := 1
EXTRA_CLEAN := $(OUTPUT)
include $(KSELFTEST)/lib.mk

# The runner looks for "settings" only inside the kernel's tree.
run_tests: export kselftest_override_timeout := $(subst timeout=,,$(file < settings))
run_tests: export KALIPER := $(OUTPUT)/kaliper
run_tests: export KALIPER_MODULE ?= $(BUILD)/kaliper.ko
# The runner preloads stdbuf's library ahead of the sanitizer's.
run_tests: export ASAN_OPTIONS ?= verify_asan_link_order=0

$(TEST_GEN_PROGS): $(OUTPUT)/%: $(OUTPUT)/obj/%.o $(OUTPUT)/obj/helpers.a $(BUILD)/libkaliper.a
	$(call step,LD,$(@F)) $(TOOL_CC) $(TOOL_CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

$(OUTPUT)/engine_faults: TOOL_LIBS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=free,--wrap=pthread_create

$(OUTPUT)/obj/helpers.a: $(HELPERS)
	@rm -f $@ && $(AR) rcs $@ $^

$(OUTPUT)/obj/%.o: %.c $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call step,CC,selftests/$<) $(TOOL_CC) -Ilib $(TOOL_CPPFLAGS) -isystem $(KSELFTEST) \
		$(TOOL_CFLAGS) -MMD -MP -c -o $@ $<

# A copy, away from kaliper.ko, which the tool would load from its own directory.
$(OUTPUT)/kaliper: $(BUILD)/kaliper
	@mkdir -p $(@D) && cp -f $< $@

$(OUTPUT)/kaliper_test_dma.ko: FORCE
	@$(TOP)/scripts/build-module.sh $(KDIR) $(BUILD)/kbuild selftests/provider
	@mkdir -p $(@D) && cp $(BUILD)/kbuild/selftests/provider/$(@F) $@

# The collection, and above it the runner and its list, as the kernel's own install leaves them.
install_tree: install
	@cp -r $(KSELFTEST)/run_kselftest.sh $(KSELFTEST)/kselftest $(INSTALL_PATH)/..
	@for test in $(notdir $(TEST_GEN_PROGS) $(TEST_PROGS)); do \
		echo $(notdir $(abspath $(INSTALL_PATH))):$$test; \
	done >$(INSTALL_PATH)/../kselftest-list.txt

$(OUTPUT)/data:
	@mkdir -p $(@D) && ln -sfn $(CURDIR)/data $@

$(BUILD)/kaliper $(BUILD)/libkaliper.a $(BUILD)/obj/flags: tool ;

tool:
	@$(MAKE) -s -C $(TOP) tool BUILD=$(BUILD) $(TOOL_ENV)

-include $(wildcard $(OUTPUT)/obj/*.d $(OUTPUT)/obj/lib/*.d)

.PHONY: tool install_tree FORCE
