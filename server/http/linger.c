#include "http/linger.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_SOCKETS = 32,
    POLL_MS = 500,
    DROPPED_BYTES = 256 << 10,
};

struct linger_thread {
    int64_t limit_us;
    int handover; /* the end of a pipe that takes descriptors. Closing it stops the thread */
    atomic_uint admitted;
    pthread_t thread;

    /* The thread's own. The first entry is the pipe's other end. */
    struct pollfd entries[1 + MAX_SOCKETS];
    int64_t deadlines_us[1 + MAX_SOCKETS];
    nfds_t count;
    char dropped[DROPPED_BYTES];
};

/* False once the pipe is closed. */
static bool take_socket(linger_thread *linger) {
    int socket = -1;
    if (read(linger->entries[0].fd, &socket, sizeof socket) != sizeof socket) {
        return false;
    }
    linger->entries[linger->count] = (struct pollfd){.fd = socket, .events = POLLIN};
    linger->deadlines_us[linger->count++] = clock_steady_us() + linger->limit_us;
    return true;
}

static bool is_finished(linger_thread *linger, nfds_t index) {
    const struct pollfd *entry = &linger->entries[index];
    if (entry->revents != 0) {
        ssize_t size = recv(entry->fd, linger->dropped, sizeof linger->dropped, MSG_DONTWAIT);
        if (size == 0 || (size < 0 && errno != EAGAIN)) {
            return true;
        }
    }
    return clock_steady_us() > linger->deadlines_us[index];
}

static void close_entry(linger_thread *linger, nfds_t index) {
    close(linger->entries[index].fd);
    linger->count--;
    linger->entries[index] = linger->entries[linger->count];
    linger->deadlines_us[index] = linger->deadlines_us[linger->count];
    atomic_fetch_sub(&linger->admitted, 1);
}

static void *read_until_stopped(void *context) {
    linger_thread *linger = context;
    do {
        poll(linger->entries, linger->count, linger->count > 1 ? POLL_MS : -1);
        for (nfds_t index = linger->count - 1; index > 0; index--) {
            if (is_finished(linger, index)) {
                close_entry(linger, index);
            }
        }
    } while (linger->entries[0].revents == 0 || take_socket(linger));
    return NULL;
}

static void destroy(linger_thread *linger) {
    for (nfds_t index = 0; index < linger->count; index++) {
        close(linger->entries[index].fd);
    }
    free(linger);
}

linger_thread *linger_start(unsigned seconds) {
    linger_thread *linger = calloc(1, sizeof *linger);
    int ends[2];
    if (linger == NULL || pipe2(ends, O_CLOEXEC) != 0) {
        free(linger);
        return NULL;
    }
    linger->limit_us = (int64_t)seconds * 1000000;
    linger->handover = ends[1];
    linger->entries[linger->count++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    if (pthread_create(&linger->thread, NULL, read_until_stopped, linger) != 0) {
        close(linger->handover);
        destroy(linger);
        return NULL;
    }
    return linger;
}

static bool hand_over(const linger_thread *linger, int socket) {
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) {
        return false;
    }
    shutdown(copy, SHUT_WR);
    if (write(linger->handover, &copy, sizeof copy) != sizeof copy) {
        close(copy);
        return false;
    }
    return true;
}

void linger_on(linger_thread *linger, int socket) {
    if (atomic_fetch_add(&linger->admitted, 1) >= MAX_SOCKETS || !hand_over(linger, socket)) {
        atomic_fetch_sub(&linger->admitted, 1);
    }
}

void linger_stop(linger_thread *linger) {
    if (linger != NULL) {
        close(linger->handover);
        pthread_join(linger->thread, NULL);
        destroy(linger);
    }
}
