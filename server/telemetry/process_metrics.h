/* The process's own figures, under the names that Prometheus's client libraries give them. */
#ifndef SERVER_PROCESS_METRICS_H
#define SERVER_PROCESS_METRICS_H

#include "base/buffer.h"

#include <stdint.h>

/* Leaves out what /proc does not tell. */
void process_metrics_write(buffer *out, int64_t started_at_ms);

#endif
