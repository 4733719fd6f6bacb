// SPDX-License-Identifier: GPL-2.0
#include "mnemonics.h"

#include "arch/loops_template.h"
