/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_TIMED_H
#define KALIPER_TIMED_H

/* Symbols around timed assembly, by which a test finds it in the module and in the tool. */
#define TIMED(name, code) "timed." #name ".%=:\n" code "timed_end.%=:\n"

#endif
