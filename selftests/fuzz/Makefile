# SPDX-License-Identifier: GPL-2.0
# libFuzzer targets for what the tool parses. selftests/fuzz.sh builds and runs them.
TOP := ../..
BUILD ?= $(TOP)/build/fuzz
CC := clang
CFLAGS := -O1 -g -fsanitize=fuzzer-no-link
override SANITIZE := address,undefined

include $(TOP)/scripts/flags.mk

# Only what the targets reach, which is far quicker to build than the tool.
SOURCES := $(filter-out %/report.c %/output.c %/target.c,$(wildcard $(TOP)/user/report/*.c)) \
	   $(addprefix $(TOP)/user/,heap.c message.c machine/topology.c machine/sysfs.c \
		measure/number.c measure/cpu_list.c measure/place.c)
OBJECTS := $(SOURCES:$(TOP)/%.c=$(BUILD)/obj/%.o)
TARGETS := $(patsubst %.c,$(BUILD)/%,$(wildcard *.c))

all: $(TARGETS)

$(TARGETS): $(BUILD)/%: $(BUILD)/obj/selftests/fuzz/%.o $(OBJECTS)
	$(call step,LD,$(@F)) $(CC) $(TOOL_CFLAGS) -fsanitize=fuzzer -o $@ $^ $(TOOL_LIBS)

$(BUILD)/obj/%.o: $(TOP)/%.c
	@mkdir -p $(@D)
	$(call step,CC,$*.c) $(CC) $(TOOL_CPPFLAGS) $(TOOL_CFLAGS) -MMD -MP \
		-MT '$$(BUILD)/obj/$*.o' -c -o $@ $<

-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/obj/selftests/fuzz/*.d)

.PHONY: all
