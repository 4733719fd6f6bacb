# SPDX-License-Identifier: GPL-2.0
# Usage, from the top: make bench [BENCHES='latency cpus']
BENCHES ?= latency intervals patterns bandwidth cpus phases commands dma
OUT := $(abspath $(if $(filter /%,$(BUILD)),$(BUILD),../$(or $(BUILD),build)))

all: $(OUT)/bench-peers
	@cd .. && for bench in $(BENCHES); do \
		echo "== $$bench" && BUILD=$(OUT) bench/$$bench.sh || exit; \
	done

$(OUT)/bench-peers: peers.c
	$(CC) -O2 -Wall -Wextra -D_GNU_SOURCE -pthread -o $@ $< -lck

.PHONY: all
