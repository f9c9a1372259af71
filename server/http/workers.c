#include "http/workers.h"

#include "base/scheduling.h"

#include <pthread.h>
#include <stdlib.h>

struct workers {
    workers_options options;
    pthread_mutex_t lock; /* covers the queue and `stopping` */
    pthread_cond_t changed;
    fair_queue queue;
    bool stopping;
    unsigned started;
    pthread_t threads[];
};

/* Needs the lock. NULL once the workers are stopping and the queue is empty. */
static job *wait_for_job(workers *workers, job_turn *turn) {
    fair_queue *queue = &workers->queue;
    job *job = fair_queue_begin_turn(queue, turn);
    while (job == NULL && !(workers->stopping && queue->all.queued == 0)) {
        pthread_cond_wait(&workers->changed, &workers->lock);
        job = fair_queue_begin_turn(queue, turn);
    }
    /* The end of one job may let several start, or let every thread stop. Each wakes the next. */
    if (job == NULL || fair_queue_is_ready(queue)) {
        pthread_cond_signal(&workers->changed);
    }
    return job;
}

static void *work(void *context) {
    workers *workers = context;
    pthread_setname_np(pthread_self(), workers->options.name);

    if (workers->options.niceness > 0) {
        scheduling_work_in_background(workers->options.niceness);
    }

    job_turn turn;
    pthread_mutex_lock(&workers->lock);
    for (job *job = wait_for_job(workers, &turn); job != NULL; job = wait_for_job(workers, &turn)) {
        pthread_mutex_unlock(&workers->lock);
        job->run(job->context);
        pthread_mutex_lock(&workers->lock);
        fair_queue_end_turn(turn);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

workers *workers_start(workers_options options) {
    workers *workers = calloc(1, sizeof *workers + options.count * sizeof(pthread_t));
    if (workers == NULL) {
        return NULL;
    }
    workers->options = options;
    workers->queue.limits = options.limits;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    for (; workers->started < options.count; workers->started++) {
        if (pthread_create(&workers->threads[workers->started], NULL, work, workers) != 0) {
            workers_stop(workers);
            return NULL;
        }
    }
    return workers;
}

job *workers_submit(workers *workers, job *job) {
    pthread_mutex_lock(&workers->lock);
    struct job *refused = fair_queue_add(&workers->queue, job);
    bool is_ready = fair_queue_is_ready(&workers->queue);
    pthread_mutex_unlock(&workers->lock);
    if (is_ready) {
        pthread_cond_signal(&workers->changed);
    }
    return refused;
}

unsigned workers_queued(workers *workers) {
    pthread_mutex_lock(&workers->lock);
    unsigned queued = workers->queue.all.queued;
    pthread_mutex_unlock(&workers->lock);
    return queued;
}

unsigned workers_load(workers *workers) {
    pthread_mutex_lock(&workers->lock);
    unsigned load = workers->queue.all.running + workers->queue.all.queued;
    pthread_mutex_unlock(&workers->lock);
    return load;
}

void workers_stop(workers *workers) {
    if (workers == NULL) {
        return;
    }
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->changed);
    for (unsigned index = 0; index < workers->started; index++) {
        pthread_join(workers->threads[index], NULL);
    }
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}
