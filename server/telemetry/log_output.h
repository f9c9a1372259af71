/* Takes log lines to stderr on a thread of its own, so that a reader who stalls or leaves holds up
 * no request. Outside log_output_start and log_output_stop, the caller's thread writes. */
#ifndef SERVER_LOG_OUTPUT_H
#define SERVER_LOG_OUTPUT_H

#include "base/fault.h"

#include <stddef.h>

/* Call once, before any file or socket is opened. SIGPIPE must be ignored. */
bool log_output_start(fault *fault);

/* Gives the queued lines half a second to leave. Other threads must have stopped logging. */
void log_output_stop(void);

/* One whole line. It is dropped if the queue has no room for it. */
void log_output_write(const char *line, size_t size);

/* The lines that found the queue full, or that stderr refused. */
uint64_t log_output_dropped_lines(void);

#endif
