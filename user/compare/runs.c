// SPDX-License-Identifier: GPL-2.0
/* Parsing is most of a comparison's time, so several threads share it. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "compare/compare.h"
#include "message.h"
#include "report/document.h"

/* Each holds one document in memory. */
#define READERS_MAX 4

struct queue {
	const struct comparison *comparison;
	void (*visit)(void *context, size_t index, json_t *document);
	void *context;
	atomic_size_t next;

	pthread_mutex_t lock; /* guards what follows */
	pthread_cond_t turn_passed;
	size_t turn;
	int status;
};

static void run_read(struct queue *queue, size_t index)
{
	const char *path = queue->comparison->paths[index];
	char *problem = NULL;
	json_t *document = document_read(path, &problem);

	pthread_mutex_lock(&queue->lock);
	while (queue->turn != index)
		pthread_cond_wait(&queue->turn_passed, &queue->lock);
	if (problem)
		queue->status = fail(STATUS_USAGE, "%s", problem);
	else if (member(document, "conclusion"))
		queue->status = fail(STATUS_USAGE, "%s: it is a comparison, not a run", path);
	else
		queue->visit(queue->context, index, document);
	queue->turn++;
	pthread_cond_broadcast(&queue->turn_passed);
	pthread_mutex_unlock(&queue->lock);

	free(problem);
	json_decref(document);
}

static void *reader_run(void *argument)
{
	struct queue *queue = argument;

	for (size_t i = queue->next++; i < queue->comparison->path_count; i = queue->next++)
		run_read(queue, i);
	return NULL;
}

int runs_read(const struct comparison *comparison,
	      void (*visit)(void *context, size_t index, json_t *document), void *context)
{
	struct queue queue = {
		.comparison = comparison,
		.visit = visit,
		.context = context,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.turn_passed = PTHREAD_COND_INITIALIZER,
	};
	pthread_t others[READERS_MAX - 1];
	size_t count = 0;

	/* Jansson seeds its hash on first use, which only some builds make safe for threads. */
	json_object_seed(0);
	while (count < READERS_MAX - 1 && !pthread_create(&others[count], NULL, reader_run, &queue))
		count++;
	reader_run(&queue);
	while (count)
		pthread_join(others[--count], NULL);
	return queue.status;
}
