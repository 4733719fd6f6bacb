// SPDX-License-Identifier: GPL-2.0
#include "spin.h"
#include "stream.h"

const char *const kaliper_method_rivals[] = {
	"avx512",     "avx2", "sse2",	"neon", "streams", "prefetch", "nt",
	"nt-streams", "zero", "string", "libc", "word",	   NULL,
};

static u64 libc_write(void *to, const void *a, const void *b, u64 bytes, u64 passes, u64 value)
{
	while (passes--) {
		memset(to, (u8)value, bytes);
		barrier();
	}
	return 0;
}

static u64 libc_copy(void *to, const void *a, const void *b, u64 bytes, u64 passes, u64 value)
{
	while (passes--) {
		memcpy(to, a, bytes);
		barrier();
	}
	return 0;
}

static const struct loop_stream libc = { .method = "libc",
					 .ram_only = true,
					 .any_bytes = true,
					 .ops = { NULL, libc_write, libc_copy } };

static const struct loop_stream *find(const char *method)
{
	if (!strcmp(method, libc.method))
		return &libc;
	for (const struct loop_stream *stream = loop_streams; stream->method; stream++) {
		if (!strcmp(stream->method, method) && (!stream->usable || stream->usable()))
			return stream;
	}
	return NULL;
}

const struct loop_stream *kaliper_stream_widest(void)
{
	return find("vector") ?: find("word");
}

int kaliper_stream_plan(struct kaliper_job *job, int param, enum loop_op op, int op_param,
			const struct loop_stream **stream)
{
	static const char *const verbs[LOOP_OPS] = { "read", "write", "copy", "triad" };
	const char *method = job->word[param];
	char why[KALIPER_TEXT_LEN / 2];

	*stream = job->arg[param] ? find(method) : kaliper_stream_widest();
	if (!*stream) {
		snprintf(why, sizeof(why), "this CPU has no %s loops", method);
		return kaliper_refuse(job, param, -1, why);
	}
	if (!(*stream)->ops[op]) {
		snprintf(why, sizeof(why), "%s has no %s loop", method, verbs[op]);
		return kaliper_refuse(job, param, op_param, why);
	}
	job->vector |= !!(*stream)->isa;
	return 0;
}

int kaliper_stream_setup(struct kaliper_job *job, int param, enum loop_op op,
			 const struct loop_stream **stream)
{
	int err = kaliper_stream_plan(job, param, op, -1, stream);

	if (!*stream)
		return err;
	for (unsigned int i = 0; !err && i < job->need_count; i++) {
		if (job->views[i].region->device && (*stream)->ram_only)
			err = kaliper_fail(job, -EOPNOTSUPP, job->probe->params[param].name,
					   "%s is not legal on device memory", (*stream)->method);
	}
	if (!err && (*stream)->isa)
		kaliper_fact_word(job, "isa", (*stream)->isa);
	return err;
}

static struct kaliper_buffers advanced(struct kaliper_buffers at, u64 by)
{
	at.to = at.to ? at.to + by : NULL;
	at.a = at.a ? at.a + by : NULL;
	at.b = at.b ? at.b + by : NULL;
	return at;
}

int kaliper_stream_long(struct kaliper_lane *lane, const struct loop_stream *stream,
			enum loop_op op, struct kaliper_buffers at, u64 bytes, u64 passes, u64 *sum)
{
	/* A masked window is short by calibration, and cutting it up would change the figure. */
	u64 piece = lane->quiet == KALIPER_QUIET_NONE ? KALIPER_PIECE : U64_MAX;
	u64 together = bytes * passes <= piece ? passes : max(piece / bytes, 1ULL), total = 0;
	int err = 0;

	for (u64 pass = 0; !err && pass < passes; pass += together) {
		for (u64 done = 0, length; !err && done < bytes; done += length) {
			length = min(bytes - done, piece);
			if (pass || done)
				err = kaliper_pause(lane);
			total += kaliper_stream(lane, stream, op, advanced(at, done), length,
						min(together, passes - pass));
		}
	}
	if (sum)
		*sum += total;
	return err;
}

u64 kaliper_rework_gain(u64 passes)
{
	u64 gain = 1;

	for (u64 square = 3; passes; passes /= 2, square *= square)
		gain *= passes % 2 ? square : 1;
	return gain;
}

static void copy_bytes(u8 *to, const u8 *from, u64 bytes)
{
	for (u64 i = 0; i < bytes; i++)
		WRITE_ONCE(to[i], READ_ONCE(from[i]));
}

static void copy_edge(void *to, const void *from, u64 bytes, bool device)
{
	if (device)
		copy_bytes(to, from, bytes);
	else if (bytes)
		memcpy(to, from, bytes);
}

int kaliper_stream_copy(struct kaliper_lane *lane, const struct loop_stream *stream, void *to,
			const void *from, u64 bytes, bool device)
{
	u64 head = 0, tail = 0;

	if (device && ((unsigned long)to - (unsigned long)from) % LOOP_LINE)
		stream = find("byte");
	if (!stream->any_bytes) {
		head = min_t(u64, bytes, -(unsigned long)to % LOOP_LINE);
		tail = (bytes - head) % LOOP_LINE;
		copy_edge(to, from, head, device);
		copy_edge(to + bytes - tail, from + bytes - tail, tail, device);
	}
	if (bytes == head + tail)
		return 0;
	return kaliper_stream_long(lane, stream, LOOP_COPY,
				   (struct kaliper_buffers){ .to = to + head, .a = from + head },
				   bytes - head - tail, 1, NULL);
}
