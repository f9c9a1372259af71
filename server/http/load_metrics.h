/* A server's connections, queues and memory budget, in Prometheus's text format. */
#ifndef SERVER_LOAD_METRICS_H
#define SERVER_LOAD_METRICS_H

#include "base/buffer.h"

/* `server` is an http_server, which the handlers that call this may not know. */
void load_metrics_write(void *server, buffer *out);

#endif
