/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's harness, with a time limit for each test that a busy emulator can meet. */
#ifndef KALIPER_SELFTESTS_HARNESS_H
#define KALIPER_SELFTESTS_HARNESS_H

#include "platform.h"

/* The harness and the tool both define this name. */
#pragma push_macro("__printf")
#undef __printf
#include_next <kselftest_harness.h>
#pragma pop_macro("__printf")

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300

#endif
