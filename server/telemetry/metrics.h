/* Counters and histograms, and Prometheus's text format for them. */
#ifndef SERVER_METRICS_H
#define SERVER_METRICS_H

#include "base/buffer.h"

#include <stdatomic.h>
#include <stdint.h>

/* Starts at zero. Any thread may add to it and read it, and neither orders other memory. */
typedef _Atomic uint64_t counter;

static inline void counter_add(counter *counter, uint64_t amount) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

static inline uint64_t counter_read(const counter *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

#define HISTOGRAM_BUCKETS 19

/* A histogram of durations. A zeroed one is empty. */
typedef struct histogram {
    counter buckets[HISTOGRAM_BUCKETS]; /* not cumulative */
    counter sum_us;
} histogram;

void histogram_observe(histogram *histogram, int64_t duration_us);
void histogram_add(histogram *total, const histogram *part);

/* Writing. Names, help and labels come from the source code, never from a request, and are not
 * escaped. Running out of memory shows in the buffer's `failed`. */

typedef struct metric {
    const char *name;
    const char *type; /* "counter", "gauge" or "histogram" */
    const char *help;
} metric;

/* Comes once, straight before all of the metric's samples. */
void metric_begin(buffer *out, const metric *metric);

/* `labels` is as between the braces, such as `mode="read"`, or "". */
void metric_write_sample(buffer *out, const metric *metric, const char *labels, double value);

/* In seconds. */
void metric_write_histogram(buffer *out, const metric *metric, const char *labels,
                            const histogram *histogram);

/* Whole metrics of one sample. */
void metric_write_gauge(buffer *out, const char *name, const char *help, double value);
void metric_write_counter(buffer *out, const char *name, const char *help, double value);

#endif
