#include "base/periodic_task.h"

#include "base/scheduling.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

struct periodic_task {
    periodic_task_step *step;
    void *context;
    int interval_seconds;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool woken;
    bool stopping;
};

/* False when it is time to stop. */
static bool await_turn(periodic_task *task, bool more_is_waiting) {
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    due.tv_sec += task->interval_seconds;

    pthread_mutex_lock(&task->lock);
    bool is_due = more_is_waiting;
    while (!is_due && !task->woken && !task->stopping) {
        is_due = pthread_cond_timedwait(&task->changed, &task->lock, &due) != 0;
    }
    task->woken = false;
    bool goes_on = !task->stopping;
    pthread_mutex_unlock(&task->lock);
    return goes_on;
}

static void *run(void *argument) {
    periodic_task *task = argument;
    scheduling_work_in_background(0);
    bool more_is_waiting = true;
    while (await_turn(task, more_is_waiting)) {
        more_is_waiting = task->step(task->context);
    }
    return NULL;
}

/* Signals are for the main thread, whether or not it has blocked them yet. */
static bool start_without_signals(periodic_task *task) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&task->thread, NULL, run, task) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void destroy(periodic_task *task) {
    pthread_cond_destroy(&task->changed);
    pthread_mutex_destroy(&task->lock);
    free(task);
}

periodic_task *periodic_task_start(periodic_task_step *step, void *context, int interval_seconds,
                                   fault *fault) {
    periodic_task *task = malloc(sizeof *task);
    if (task == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    *task = (struct periodic_task){
        .step = step, .context = context, .interval_seconds = interval_seconds};
    pthread_mutex_init(&task->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&task->changed, &steady);
    pthread_condattr_destroy(&steady);

    if (!start_without_signals(task)) {
        fault_set(fault, FAULT_BUSY, "cannot start a thread; raise the limit on processes");
        destroy(task);
        return NULL;
    }
    return task;
}

static void raise_flag(periodic_task *task, bool *flag) {
    pthread_mutex_lock(&task->lock);
    *flag = true;
    pthread_cond_signal(&task->changed);
    pthread_mutex_unlock(&task->lock);
}

void periodic_task_wake(periodic_task *task) {
    raise_flag(task, &task->woken);
}

void periodic_task_stop(periodic_task *task) {
    if (task == NULL) {
        return;
    }
    raise_flag(task, &task->stopping);
    pthread_join(task->thread, NULL);
    destroy(task);
}
