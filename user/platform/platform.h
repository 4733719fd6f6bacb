/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's vocabulary, as far as the engine uses it, for the tool's build. */
#ifndef KALIPER_PLATFORM_H
#define KALIPER_PLATFORM_H

#include <assert.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <linux/types.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#define U32_MAX UINT32_MAX
#define U64_MAX (~0ULL)
#define NSEC_PER_USEC 1000LL
#define NSEC_PER_MSEC 1000000LL
#define NSEC_PER_SEC 1000000000LL
#define USEC_PER_SEC 1000000LL
#undef PAGE_SIZE
#define PAGE_SIZE ((u64)getpagesize())

#define __user
#define __aligned(bytes) __attribute__((__aligned__(bytes)))
#define __printf(a, b) __attribute__((__format__(__printf__, a, b)))
#define __stringify_now(x) #x
#define __stringify(x) __stringify_now(x)
#undef static_assert
#define static_assert(truth) _Static_assert(truth, #truth)
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1UL << (n))
#define DIV_ROUND_UP(n, by) (((n) + (by)-1) / (by))
#undef roundup
#define roundup(n, to) (DIV_ROUND_UP(n, to) * (to))
#define round_down(n, power) ((n) & ~((typeof(n))(power)-1))
#define round_up(n, power) round_down((n) + (typeof(n))(power)-1, power)
#define PTR_ALIGN(p, power) ((void *)round_up((uintptr_t)(p), power))
#define order_base_2(n) ((n) > 1 ? 64 - __builtin_clzll((n)-1) : 0)
#define mul_u64_u64_div_u64(a, b, c) ((u64)((__uint128_t)(a) * (b) / (c)))
#define array_index_nospec(index, size) (index)

/* Unlike the kernel's, these evaluate their arguments twice. */
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define max3(a, b, c) max(max(a, b), c)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp(value, low, high) min(max(value, low), high)
#define clamp_t(type, value, low, high) clamp((type)(value), (type)(low), (type)(high))

#define barrier() asm volatile("" : : : "memory")
#define mb() __sync_synchronize()
#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define smp_load_acquire(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)
#define cmpxchg(p, old, new) __sync_val_compare_and_swap(p, old, new)
#define kaliper_increment_release(p) __atomic_fetch_add(p, 1, __ATOMIC_RELEASE)

#define kvmalloc(size, flags) malloc(size)
#define kvzalloc(size, flags) calloc(1, size)
#define kvcalloc(count, size, flags) calloc(count, size)
#define kvfree(memory) free(memory)

#define u64_to_user_ptr(address) ((void *)(uintptr_t)(address))
#define copy_to_user(to, from, size) copy_from_user(to, from, size)
#define copy_struct_from_user(to, size, from, given) copy_from_user(to, from, size)

static inline int copy_from_user(void *to, const void *from, size_t size)
{
	if (size && (!to || !from))
		return -EFAULT;
	if (size)
		memcpy(to, from, size);
	return 0;
}

static inline u64 ktime_get_raw_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* A process cannot mask anything, and need not ask for its vector registers. */
#define KALIPER_CAN_MASK false
#define KALIPER_VECTOR_CLOBBERS(...) , __VA_ARGS__
#define preempt_disable() barrier()
#define preempt_enable() barrier()
#define local_irq_save(flags) ((flags) = 0)
#define local_irq_restore(flags) ((void)(flags))
#define kaliper_vector_begin() barrier()
#define kaliper_vector_end() barrier()
#define cond_resched() barrier()
#define yield() sched_yield()

struct mutex {
	pthread_mutex_t lock;
};

#define mutex_init(mutex) pthread_mutex_init(&(mutex)->lock, NULL)
#define mutex_lock(mutex) pthread_mutex_lock(&(mutex)->lock)
#define mutex_unlock(mutex) pthread_mutex_unlock(&(mutex)->lock)

struct completion {
	sem_t count;
};

#define msecs_to_jiffies(ms) (ms)
#define init_completion(completion) sem_init(&(completion)->count, 0, 0)
#define complete(completion) sem_post(&(completion)->count)
bool wait_for_completion_timeout(struct completion *completion, unsigned int ms);
void kaliper_wait_idle(struct completion *completion);

#endif
