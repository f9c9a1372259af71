#include "support/lender.h"

#include "support/suite.h"

#include <pthread.h>

typedef struct lent_thread {
    pthread_t thread;
    pthread_barrier_t *start;
    sv_shared_work *work;
    void *argument;
    unsigned number;
} lent_thread;

static void *run_lent_thread(void *context) {
    const lent_thread *lent = context;
    pthread_barrier_wait(lent->start);
    lent->work(lent->argument, lent->number);
    return NULL;
}

static void lend(void *context, sv_shared_work *work, void *argument, unsigned wanted) {
    test_lender *lender = context;
    unsigned count = wanted < lender->helper_count ? wanted : lender->helper_count;
    lender->loans++;
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, count + 1);
    lent_thread threads[MAX_LENT_THREADS];
    for (unsigned i = 0; i < count; i++) {
        threads[i] =
            (lent_thread){.start = &start, .work = work, .argument = argument, .number = i + 1};
        REQUIRE(pthread_create(&threads[i].thread, NULL, run_lent_thread, &threads[i]) == 0,
                "cannot start a thread");
    }
    if (lender->timing == HELPERS_LATE) {
        work(argument, 0);
    }
    pthread_barrier_wait(&start);
    if (lender->timing == HELPERS_ALONGSIDE) {
        work(argument, 0);
    }
    for (unsigned i = 0; i < count; i++) {
        pthread_join(threads[i].thread, NULL);
    }
    pthread_barrier_destroy(&start);
}

sv_job *job_with_lender(test_lender *lender) {
    ck_assert_uint_le(lender->helper_count, MAX_LENT_THREADS);
    sv_job *job;
    ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
    sv_job_set_lender(job, lend, lender);
    return job;
}
