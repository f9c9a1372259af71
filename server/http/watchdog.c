#include "http/watchdog.h"

#include "base/clock.h"
#include "base/periodic_task.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <utlist.h>

enum {
    MIN_BYTES_PER_SECOND = 4 << 10,
    ROUND_SECONDS = 1,
    PROBES_AT_ONCE = 64,
};

struct watch {
    int socket;
    uint64_t quota;
    _Atomic uint64_t progress; /* in bytes, where a step counts as a whole quota */
    atomic_bool paused;
    bool has_sent_urgent_byte;

    /* Under the watchdog's lock. */
    uint64_t progress_at_start;
    int64_t started_at_us;
    watch *prev;
    watch *next;
};

struct watchdog {
    unsigned timeout_seconds;
    periodic_task *rounds;
    pthread_mutex_t lock; /* covers the rest */
    watch *watches;
    unsigned count;
};

static bool is_overdue(watch *watch, int64_t now_us, int64_t timeout_us) {
    bool paused = atomic_load(&watch->paused);
    uint64_t progress = atomic_load(&watch->progress);
    if (paused || progress - watch->progress_at_start >= watch->quota) {
        watch->progress_at_start = progress;
        watch->started_at_us = now_us;
    }
    return now_us - watch->started_at_us >= timeout_us;
}

/* libmicrohttpd uses edge-triggered epoll, and misses a hang-up that arrives together with part of
 * a request. Shutting down the reading side raises a new event, and the data stays readable. */
static void repeat_missed_hang_ups(const watch *next) {
    while (next != NULL) {
        struct pollfd probes[PROBES_AT_ONCE];
        nfds_t count = 0;
        for (; next != NULL && count < PROBES_AT_ONCE; next = next->next) {
            probes[count++] = (struct pollfd){.fd = next->socket, .events = POLLRDHUP};
        }
        poll(probes, count, 0);
        for (nfds_t i = 0; i < count; i++) {
            if (probes[i].revents != 0) {
                shutdown(probes[i].fd, SHUT_RD);
            }
        }
    }
}

/* The connection's own thread sees the shutdown as a hang-up, and cleans up. */
static bool make_round(void *context) {
    watchdog *watchdog = context;
    pthread_mutex_lock(&watchdog->lock);
    int64_t now_us = clock_steady_us();
    for (watch *watch = watchdog->watches; watch != NULL; watch = watch->next) {
        if (is_overdue(watch, now_us, (int64_t)watchdog->timeout_seconds * 1000000)) {
            shutdown(watch->socket, SHUT_RDWR);
        }
    }
    repeat_missed_hang_ups(watchdog->watches);
    pthread_mutex_unlock(&watchdog->lock);
    return false;
}

watchdog *watchdog_start(unsigned timeout_seconds, fault *fault) {
    watchdog *watchdog = calloc(1, sizeof *watchdog);
    if (watchdog == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    watchdog->timeout_seconds = timeout_seconds;
    pthread_mutex_init(&watchdog->lock, NULL);
    watchdog->rounds = periodic_task_start(make_round, watchdog, ROUND_SECONDS, fault);
    if (watchdog->rounds == NULL) {
        watchdog_stop(watchdog);
        return NULL;
    }
    return watchdog;
}

void watchdog_stop(watchdog *watchdog) {
    if (watchdog != NULL) {
        periodic_task_stop(watchdog->rounds);
        pthread_mutex_destroy(&watchdog->lock);
        free(watchdog);
    }
}

unsigned watchdog_count(watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    unsigned count = watchdog->count;
    pthread_mutex_unlock(&watchdog->lock);
    return count;
}

watch *watch_begin(watchdog *watchdog, int socket) {
    watch *watch = calloc(1, sizeof *watch);
    if (watch == NULL) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    watch->socket = socket;
    watch->quota = (uint64_t)watchdog->timeout_seconds * MIN_BYTES_PER_SECOND;
    watch->started_at_us = clock_steady_us();
    pthread_mutex_lock(&watchdog->lock);
    DL_PREPEND(watchdog->watches, watch);
    watchdog->count++;
    pthread_mutex_unlock(&watchdog->lock);
    return watch;
}

void watch_end(watchdog *watchdog, watch *watch) {
    if (watch == NULL) {
        return;
    }
    pthread_mutex_lock(&watchdog->lock);
    DL_DELETE(watchdog->watches, watch);
    watchdog->count--;
    pthread_mutex_unlock(&watchdog->lock);
    free(watch);
}

void watch_note_bytes(watch *watch, size_t bytes) {
    if (watch != NULL) {
        atomic_fetch_add(&watch->progress, bytes);
    }
}

void watch_note_step(watch *watch) {
    if (watch != NULL) {
        atomic_fetch_add(&watch->progress, watch->quota);
        atomic_store(&watch->paused, false);
    }
}

void watch_pause(watch *watch) {
    if (watch != NULL) {
        atomic_store(&watch->paused, true);
    }
}

static int poll_hang_up(int socket) {
    struct pollfd probe = {.fd = socket, .events = POLLRDHUP};
    return poll(&probe, 1, 0) > 0 ? probe.revents : 0;
}

bool watch_client_has_stopped_sending(const watch *watch) {
    return watch == NULL || poll_hang_up(watch->socket) != 0;
}

/* A client that has closed and one that has only finished sending both send FIN. They differ only
 * when data reaches them: the first resets the connection. A byte of urgent data serves as that
 * test, because the second client's reads skip it. TCP skips only the latest urgent byte, so a
 * connection gets just one. */
bool watch_client_has_left(watch *watch) {
    if (watch == NULL) {
        return true;
    }
    int events = poll_hang_up(watch->socket);
    if (events == POLLRDHUP && !watch->has_sent_urgent_byte) {
        watch->has_sent_urgent_byte =
            send(watch->socket, "\n", 1, MSG_OOB | MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
        events = poll_hang_up(watch->socket);
    }
    return (events & (POLLHUP | POLLERR)) != 0;
}
