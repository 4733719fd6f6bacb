// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "system.h"

#define PF_EXITING 0x4

bool booted_with(const char *argument)
{
	return strstr(must(file_read("/proc/cmdline")), argument);
}

bool in_guest(void)
{
	return !access("/command", F_OK) && !access("/kselftest/kaliper/kaliper.ko", F_OK);
}

unsigned int stress_scale(unsigned int quick, unsigned int full)
{
	return getenv("KALIPER_FULL_STRESS") ? full : quick;
}

unsigned long long stress_seed(void)
{
	return strtoull(getenv("KALIPER_SEED") ?: "1", NULL, 0);
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void ignore(int signal_number)
{
}

void interrupt_calls_with(int signal_number)
{
	sigaction(signal_number, &(struct sigaction){ .sa_handler = ignore }, NULL);
}

unsigned int cpu_count(void)
{
	return sysconf(_SC_NPROCESSORS_ONLN);
}

int cpu_set_online(unsigned int cpu, bool online)
{
	return file_write(text_format("/sys/devices/system/cpu/cpu%u/online", cpu),
			  online ? "1" : "0");
}

int run_only_on(unsigned int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return sched_setaffinity(0, sizeof(set), &set) ? -errno : 0;
}

long long free_mib(int node)
{
	char *text = must(file_read("/proc/zoneinfo")), *rest = text, *line;
	long long total = 0, pages;
	int at = 0;

	while ((line = strsep(&rest, "\n"))) {
		if (sscanf(line, "Node %d", &at) == 1 || (node >= 0 && at != node))
			continue;
		if (sscanf(line, " pages free %lld", &pages) == 1 ||
		    sscanf(line, " count: %lld", &pages) == 1)
			total += pages;
	}
	free(text);
	return total * getpagesize() >> 20;
}

char process_state(pid_t pid)
{
	char *path = text_format("/proc/%d/stat", pid), *text = must(file_read(path));
	char state = strrchr(text, ')')[2];

	free(text);
	free(path);
	return state;
}

static unsigned int workers_scan(pid_t *last)
{
	unsigned int count = 0;
	glob_t found;

	glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *text = file_read(found.gl_pathv[i]);
		unsigned int flags;
		pid_t pid;

		/* One that was joined has left the module, but may not be gone yet. */
		if (text &&
		    sscanf(text, "%d (kaliper/%*u) %*c %*d %*d %*d %*d %*d %u", &pid, &flags) ==
			    2 &&
		    !(flags & PF_EXITING)) {
			*last = pid;
			count++;
		}
		free(text);
	}
	globfree(&found);
	return count;
}

unsigned int worker_count(void)
{
	return workers_scan(&(pid_t){ 0 });
}

pid_t worker_find(void)
{
	pid_t pid = 0;

	workers_scan(&pid);
	return pid;
}

int module_load(const char *name, const char *parameters)
{
	int fd = open(beside_test(text_format("%s.ko", name)), O_RDONLY | O_CLOEXEC);
	int err = syscall(SYS_finit_module, fd, parameters, 0) ? -errno : 0;

	close(fd);
	return err;
}

int module_unload(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}
