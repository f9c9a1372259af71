#include "http/workers.h"

#include "base/scheduling.h"

#include <pthread.h>
#include <stdlib.h>

struct workers {
    workers_options options;
    pthread_mutex_t lock; /* covers the queue and `stopping` */
    pthread_cond_t changed;
    job *first;
    job *last;
    unsigned queued;
    bool stopping;
    unsigned started;
    pthread_t threads[];
};

/* NULL once the workers are stopping and the queue is empty. */
static job *wait_for_job(workers *workers) {
    pthread_mutex_lock(&workers->lock);
    while (workers->first == NULL && !workers->stopping) {
        pthread_cond_wait(&workers->changed, &workers->lock);
    }
    job *job = workers->first;
    if (job != NULL) {
        workers->first = job->next;
        workers->queued--;
    }
    pthread_mutex_unlock(&workers->lock);
    return job;
}

static void *work(void *context) {
    workers *workers = context;
    pthread_setname_np(pthread_self(), workers->options.name);

    if (workers->options.niceness > 0) {
        scheduling_work_in_background(workers->options.niceness);
    }

    for (job *job = wait_for_job(workers); job != NULL; job = wait_for_job(workers)) {
        job->run(job->context);
    }
    return NULL;
}

workers *workers_start(workers_options options) {
    workers *workers = calloc(1, sizeof *workers + options.count * sizeof(pthread_t));
    if (workers == NULL) {
        return NULL;
    }
    workers->options = options;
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

bool workers_submit(workers *workers, job *job) {
    job->next = NULL;
    pthread_mutex_lock(&workers->lock);
    if (workers->queued > 0 && workers->queued == workers->options.max_queued) {
        pthread_mutex_unlock(&workers->lock);
        return false;
    }
    workers->queued++;
    if (workers->first == NULL) {
        workers->first = job;
    } else {
        workers->last->next = job;
    }
    workers->last = job;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->changed);
    return true;
}

unsigned workers_queued(workers *workers) {
    pthread_mutex_lock(&workers->lock);
    unsigned queued = workers->queued;
    pthread_mutex_unlock(&workers->lock);
    return queued;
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
