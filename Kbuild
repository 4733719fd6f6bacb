# SPDX-License-Identifier: GPL-2.0
kaliper-root := $(abspath $(src))
kaliper-arch := $(if $(CONFIG_X86_64),x86,$(if $(CONFIG_ARM64),arm64,generic))
kaliper-dirs := module module/engine module/engine/arch/$(kaliper-arch) module/probes

obj-m := kaliper.o
kaliper-y := $(patsubst $(kaliper-root)/%.c,%.o,\
	$(sort $(wildcard $(patsubst %,$(kaliper-root)/%/*.c,$(kaliper-dirs)))))

ccflags-y := -std=gnu11 -Wno-declaration-after-statement
ccflags-y += $(patsubst %,-I$(kaliper-root)/%,$(kaliper-dirs) uapi)
ccflags-y += -include $(kaliper-root)/module/compat.h
ccflags-y += -DKALIPER_VERSION='"$(shell cat $(kaliper-root)/VERSION)"'
