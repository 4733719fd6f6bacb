# SPDX-License-Identifier: GPL-2.0
# How userspace code is compiled, for the tool and its tests alike. TOP is the top directory.

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
CFLAGS ?= -O2 -g
KDIR ?= /lib/modules/$(shell uname -r)/build

VERSION := $(file < $(TOP)/VERSION)
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ENGINE_ARCH ?= $(if $(filter x86_64-%,$(TARGET)),x86,$(if $(filter aarch64-%,$(TARGET)),arm64,generic))

LIBRARIES := hwloc jansson smartcols libkmod
LIBRARY_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)
LIBRARY_LIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null)

# module/ itself stays off the path: it holds the kernel's platform.h.
INCLUDES := user user/platform module/engine module/engine/arch/$(ENGINE_ARCH) uapi

TOOL_CPPFLAGS := -D_GNU_SOURCE -DKALIPER_VERSION='"$(VERSION)"' $(INCLUDES:%=-I$(TOP)/%) \
		 $(LIBRARY_CFLAGS) $(CPPFLAGS)
# The engine is kernel code, so unused parameters are allowed, as they are in kbuild.
TOOL_CFLAGS := -std=gnu11 -pthread -fno-strict-aliasing -Wall -Wextra -Wno-unused-parameter \
	       $(if $(WERROR),-Werror) \
	       $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all) $(CFLAGS)
TOOL_LIBS := $(LIBRARY_LIBS) -lm $(LDLIBS)

ifeq ($(V),1)
step =
else
step = @printf '  %-8s%s\n' $(1) $(2) >&2;
MAKEFLAGS += --no-print-directory
endif

ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
