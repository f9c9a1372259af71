#include "telemetry/log.h"

#include "base/clock.h"
#include "base/json_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The output thread */

enum {
    BATCH_BYTES = 1 << 20,
    PAUSE_MS = 10, /* a pause after each write, which batches a stream of lines */
    LAST_LINES_MS = 500,
};

typedef struct batch {
    size_t size;
    char bytes[BATCH_BYTES];
} batch;

/* Callers fill one while the thread writes the other. */
static batch batches[2];

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    batch *filling; /* NULL while there is no thread */
    bool is_stopping;
    pthread_t thread;
    _Atomic uint64_t dropped_lines;
} output = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void drop(const char *lines, size_t size) {
    uint64_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += lines[i] == '\n';
    }
    atomic_fetch_add(&output.dropped_lines, count);
}

static void write_out(const char *lines, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDERR_FILENO, lines, size);
        if (written > 0) {
            lines += written;
            size -= (size_t)written;
        } else if (written < 0 && (errno == EAGAIN || errno == EINTR)) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else {
            drop(lines, size);
            return;
        }
    }
}

/* Waits for lines. NULL once stopped with none left. */
static batch *take_batch(void) {
    pthread_mutex_lock(&output.lock);
    while (output.filling->size == 0 && !output.is_stopping) {
        pthread_cond_wait(&output.changed, &output.lock);
    }
    batch *taken = output.filling;
    if (taken->size == 0) {
        taken = NULL;
        output.filling = NULL;
        pthread_cond_broadcast(&output.changed);
    } else {
        output.filling = taken == &batches[0] ? &batches[1] : &batches[0];
    }
    pthread_mutex_unlock(&output.lock);
    return taken;
}

static void *write_batches(void *unused) {
    pthread_setname_np(pthread_self(), "log");
    for (batch *taken = take_batch(); taken != NULL; taken = take_batch()) {
        write_out(taken->bytes, taken->size);
        taken->size = 0;
        poll(NULL, 0, PAUSE_MS);
    }
    return unused;
}

/* Otherwise the next file or socket could get stderr's descriptor, and receive the log. */
static bool fill_closed_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            return false;
        }
    }
    return true;
}

bool log_output_start(fault *fault) {
    if (!fill_closed_descriptors()) {
        return FAIL(fault, FAULT_INTERNAL, "cannot open /dev/null in place of a closed stream");
    }
    output.filling = &batches[0];
    if (pthread_create(&output.thread, NULL, write_batches, NULL) != 0) {
        output.filling = NULL;
        return FAIL(fault, FAULT_INTERNAL,
                    "cannot start the log's thread; raise the limits on processes and memory");
    }
    return true;
}

static struct timespec time_after_ms(long ms) {
    struct timespec moment;
    clock_gettime(CLOCK_REALTIME, &moment);
    long nanoseconds = moment.tv_nsec + ms * 1000000;
    return (struct timespec){moment.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

void log_output_stop(void) {
    struct timespec deadline = time_after_ms(LAST_LINES_MS);
    pthread_mutex_lock(&output.lock);
    output.is_stopping = true;
    pthread_cond_broadcast(&output.changed);
    int waited = 0;
    while (output.filling != NULL && waited == 0) {
        waited = pthread_cond_timedwait(&output.changed, &output.lock, &deadline);
    }
    bool has_ended = output.filling == NULL;
    pthread_mutex_unlock(&output.lock);
    if (has_ended) {
        pthread_join(output.thread, NULL);
    } else {
        pthread_detach(output.thread);
    }
}

/* Queues one whole line, or drops it if the queue is full. */
static void queue_line(const char *line, size_t size) {
    pthread_mutex_lock(&output.lock);
    batch *filling = output.filling;
    if (filling == NULL) {
        write_out(line, size);
    } else if (size <= BATCH_BYTES - filling->size) {
        memcpy(filling->bytes + filling->size, line, size);
        filling->size += size;
    } else {
        atomic_fetch_add(&output.dropped_lines, 1);
    }
    pthread_mutex_unlock(&output.lock);
    pthread_cond_signal(&output.changed);
}

uint64_t log_output_dropped_lines(void) {
    return atomic_load(&output.dropped_lines);
}

/* Formatting lines */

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
    if (!line->failed && line->bytes != NULL) {
        queue_line(line->bytes, line->size);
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
