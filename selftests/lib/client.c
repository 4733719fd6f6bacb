// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client.h"
#include "probe.h"
#include "system.h"

/* The host may keep a virtual CPU from running for seconds. */
#define PATIENT_MS 30000
#define REAP_SECONDS 60

int client_open(void)
{
	int fd = open(KALIPER_DEVICE, O_RDWR | O_CLOEXEC);

	if (fd < 0) {
		perror(KALIPER_DEVICE);
		abort();
	}
	return fd;
}

int client_call(int fd, unsigned long command, void *request)
{
	return ioctl(fd, command, request) ? -errno : 0;
}

int client_alloc(int fd, __u64 size)
{
	struct kaliper_alloc request = { .size = size };

	return client_call(fd, KALIPER_ALLOC, &request) ?: (int)request.id;
}

int client_free(int fd, __u32 id)
{
	return client_call(fd, KALIPER_FREE, &(struct kaliper_free){ .id = id });
}

__u64 client_available(int fd)
{
	struct kaliper_info info = {};

	client_call(fd, KALIPER_INFO, &info);
	return info.available;
}

static void parse_argument(struct kaliper_value *value, char *text)
{
	char *unit;

	snprintf(value->name, sizeof(value->name), "%s", strsep(&text, "="));
	if (!isdigit(*text)) {
		snprintf(value->word, sizeof(value->word), "%s", text);
		return;
	}
	value->number = strtoull(text, &unit, 10);
	value->number <<= *unit == 'K' ? 10 : *unit == 'M' ? 20 : *unit == 'G' ? 30 : 0;
}

struct client_job *client_job(int fd, unsigned int cpus, const char *text)
{
	struct client_job *job = must(calloc(1, sizeof(*job)));
	char *rest = strdupa(text);

	job->fd = fd;
	job->setup = (struct kaliper_setup){ .args = (uintptr_t)job->args,
					     .cpus = (uintptr_t)job->cpus,
					     .needs = (uintptr_t)job->needs,
					     .cpu_count = cpus,
					     .cache_size = 64 << 10,
					     .timeout_ms = PATIENT_MS };
	snprintf(job->setup.probe, sizeof(job->setup.probe), "%s", strsep(&rest, " "));
	while (rest)
		parse_argument(&job->args[job->setup.arg_count++], strsep(&rest, " "));
	for (unsigned int i = 0; i < cpus; i++)
		job->cpus[i] = cpu_count() - cpus + i;
	return job;
}

struct client_job *client_small_job(int fd, unsigned int index)
{
	const struct kaliper_probe *probe = kaliper_probe_at(index);
	const char *size = "";

	if (!probe)
		return NULL;
	for (const struct kaliper_param *param = probe->params; param->name; param++) {
		if (!strcmp(param->name, "size"))
			size = text_format(" size=%llu", max(param->min, 1024ULL));
	}
	return client_job(fd, probe->min_cpus, text_format("%s%s", probe->name, size));
}

static int job_call(struct client_job *job, unsigned long command, void *request,
		    const struct kaliper_error *error)
{
	int err = client_call(job->fd, command, request);

	if (err)
		job->error = *error;
	return err;
}

int client_provide(struct client_job *job)
{
	int err;

	job->setup.need_count = CLIENT_MAX_NEEDS;
	err = job_call(job, KALIPER_PLAN, &job->setup, &job->setup.error);
	job->setup.need_count = err ? 0 : job->setup.needed;
	for (__u32 i = 0; !err && i < job->setup.need_count; i++) {
		struct kaliper_alloc region = job->place;

		if (region.device[0] && !strcmp(job->needs[i].place, KALIPER_PLACE_RAM))
			region = (struct kaliper_alloc){};
		region.size = job->needs[i].size;
		err = job_call(job, KALIPER_ALLOC, &region, &region.error);
		job->needs[i].id = region.id;
	}
	return err;
}

int client_start(struct client_job *job)
{
	return client_provide(job) ?: job_call(job, KALIPER_SETUP, &job->setup, &job->setup.error);
}

int client_run(struct client_job *job, unsigned int windows)
{
	job->samples = must(reallocarray(job->samples, (size_t)windows * job->setup.lanes,
					 sizeof(*job->samples)));
	job->run = (struct kaliper_run){ .samples = (uintptr_t)job->samples, .windows = windows };
	return job_call(job, KALIPER_RUN, &job->run, &job->run.error);
}

int client_finish(struct client_job *job)
{
	struct kaliper_finish finish = {};
	int err = job_call(job, KALIPER_FINISH, &finish, &finish.error);

	for (__u32 i = 0; i < job->setup.need_count; i++) {
		client_free(job->fd, job->needs[i].id);
		job->needs[i].id = 0;
	}
	return err;
}

int client_measure(struct client_job *job)
{
	int err = client_start(job) ?: client_run(job, 2);
	struct kaliper_error first = job->error;
	int verdict = client_finish(job);

	if (err)
		job->error = first;
	return err ?: verdict;
}

bool client_works(void)
{
	struct client_job *job = client_job(client_open(), 1, QUICK_JOB);
	int err = client_measure(job);

	if (err)
		fprintf(stderr, "a plain job failed: %s: %s\n", strerror(-err), job->error.text);
	close(job->fd);
	free(job->samples);
	free(job);
	return !err;
}

pid_t client_spawn(struct client_job *job)
{
	pid_t child = fork();
	int err;

	if (child < 0)
		abort();
	if (child) {
		/* Nothing but a call makes it sleep in this way. */
		while (!strchr("DZ", process_state(child)))
			usleep(1000);
		return child;
	}
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	do {
		err = client_run(job, 64);
	} while (!err);
	_exit(-err);
}

int client_reap(pid_t child)
{
	double deadline = seconds_now() + REAP_SECONDS;
	int status;

	while (!waitpid(child, &status, WNOHANG)) {
		if (seconds_now() > deadline)
			return 0;
		usleep(1000);
	}
	return WIFEXITED(status) ? -WEXITSTATUS(status) : WTERMSIG(status);
}
