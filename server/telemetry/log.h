/* JSON lines on stderr: {"time","level","message",...}. Any thread may log. */
#ifndef SERVER_LOG_H
#define SERVER_LOG_H

#include "base/buffer.h"
#include "base/fault.h"

typedef enum log_level {
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_ERROR,
} log_level;

/* By level, and ended by NULL. */
extern const char *const LOG_LEVEL_NAMES[];

/* Lines below this level are left out. It is LEVEL_INFO at first. Set it before threads start. */
void log_set_level(log_level least);

bool log_is_enabled(log_level level);

/* Starts a line in a zeroed buffer. Add members with the JSON writer, then call log_end. */
void log_begin(buffer *line, log_level level, const char *message);

/* Writes the line, and frees it. */
void log_end(buffer *line);

/* A line with one more member, a string. */
void log_event(log_level level, const char *message, const char *name, const char *value);

/* The same at LEVEL_INFO, but written at any log level, for lines that other programs wait for. */
void log_announce(const char *message, const char *name, const char *value);

/* Starts a thread that writes the lines, so that a stalled or closed stderr delays no request.
 * Until then, and after log_output_stop, the thread that logs a line writes it. Call this once,
 * before any file or socket is opened, and with SIGPIPE ignored. */
bool log_output_start(fault *fault);

/* Waits up to half a second for the queued lines. Other threads must have stopped logging. */
void log_output_stop(void);

/* How many lines were lost because the queue was full or the write failed. */
uint64_t log_output_dropped_lines(void);

#endif
