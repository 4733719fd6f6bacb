/* SPDX-License-Identifier: GPL-2.0 */
/* Conclusions that a probe's descriptor asks to be drawn from its rows. */
#ifndef KALIPER_SUMMARY_H
#define KALIPER_SUMMARY_H

#include <jansson.h>

#include "probe.h"

/* Adds "summaries" to @result where its rows allow any. @cpu is the one whose caches matter. */
void summaries_add(json_t *result, const struct kaliper_probe *probe, u32 cpu);

#endif
