#include "base/chore.h"

#include "base/scheduling.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

struct chore {
    chore_step *step;
    void *context;
    int interval_seconds;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool woken;
    bool stopping;
};

/* False when it is time to stop. */
static bool await_turn(chore *chore, bool more_is_waiting) {
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    due.tv_sec += chore->interval_seconds;

    pthread_mutex_lock(&chore->lock);
    bool is_due = more_is_waiting;
    while (!is_due && !chore->woken && !chore->stopping) {
        is_due = pthread_cond_timedwait(&chore->changed, &chore->lock, &due) != 0;
    }
    chore->woken = false;
    bool goes_on = !chore->stopping;
    pthread_mutex_unlock(&chore->lock);
    return goes_on;
}

static void *run(void *argument) {
    chore *chore = argument;
    scheduling_work_in_background(0);
    bool more_is_waiting = true;
    while (await_turn(chore, more_is_waiting)) {
        more_is_waiting = chore->step(chore->context);
    }
    return NULL;
}

/* Signals are for the main thread, whether or not it has blocked them yet. */
static bool start_without_signals(chore *chore) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&chore->thread, NULL, run, chore) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void destroy(chore *chore) {
    pthread_cond_destroy(&chore->changed);
    pthread_mutex_destroy(&chore->lock);
    free(chore);
}

chore *chore_start(chore_step *step, void *context, int interval_seconds, fault *fault) {
    chore *chore = malloc(sizeof *chore);
    if (chore == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    *chore = (struct chore){.step = step, .context = context, .interval_seconds = interval_seconds};
    pthread_mutex_init(&chore->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&chore->changed, &steady);
    pthread_condattr_destroy(&steady);

    if (!start_without_signals(chore)) {
        fault_set(fault, FAULT_BUSY, "cannot start a thread; raise the limit on processes");
        destroy(chore);
        return NULL;
    }
    return chore;
}

static void raise_flag(chore *chore, bool *flag) {
    pthread_mutex_lock(&chore->lock);
    *flag = true;
    pthread_cond_signal(&chore->changed);
    pthread_mutex_unlock(&chore->lock);
}

void chore_wake(chore *chore) {
    raise_flag(chore, &chore->woken);
}

void chore_stop(chore *chore) {
    if (chore == NULL) {
        return;
    }
    raise_flag(chore, &chore->stopping);
    pthread_join(chore->thread, NULL);
    destroy(chore);
}
