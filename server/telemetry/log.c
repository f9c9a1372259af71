#include "telemetry/log.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "telemetry/log_output.h"

const char *const LOG_LEVEL_NAMES[] = {"debug", "info", "warning", "error", NULL};

static log_level least_level = LEVEL_INFO;

void log_set_level(log_level least) {
    least_level = least;
}

bool log_is_enabled(log_level level) {
    return level >= least_level;
}

static void begin_line(buffer *line, log_level level, const char *message) {
    char now[TIMESTAMP_SIZE];
    clock_format(clock_wall_ms(), now);
    json_begin_object(line, NULL);
    json_write_string(line, "time", now);
    json_write_string(line, "level", LOG_LEVEL_NAMES[level]);
    json_write_string(line, "message", message);
}

void log_begin(buffer *line, log_level level, const char *message) {
    if (log_is_enabled(level)) {
        begin_line(line, level, message);
    } else {
        line->failed = true; /* so it takes no members, and is not written */
    }
}

void log_end(buffer *line) {
    json_end_object(line);
    buffer_append_text(line, "\n");
    if (!line->failed) {
        log_output_write(line->bytes, line->size);
    }
    buffer_free(line);
}

void log_event(log_level level, const char *message, const char *name, const char *value) {
    buffer line = {0};
    log_begin(&line, level, message);
    json_write_string(&line, name, value);
    log_end(&line);
}

void log_announce(const char *message, const char *name, const char *value) {
    buffer line = {0};
    begin_line(&line, LEVEL_INFO, message);
    json_write_string(&line, name, value);
    log_end(&line);
}
