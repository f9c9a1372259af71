/* The counters that the work shares are plain, so ThreadSanitizer checks each hand-over. */
#include "http/helpers.h"
#include "http/lanes.h"
#include "support/suite.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HELPER_COUNT = 3,
    NICENESS = 3,
};

typedef struct meeting {
    unsigned awaited; /* the caller's work returns when so many helpers have begun */
    sem_t arrivals;
    unsigned calls[1 + HELPER_COUNT];
    pid_t threads[1 + HELPER_COUNT];
    int niceness[1 + HELPER_COUNT];
    int cpu_counts[1 + HELPER_COUNT];
} meeting;

static void meet(void *context, unsigned thread) {
    meeting *meeting = context;
    if (thread > 0) {
        sem_post(&meeting->arrivals);
    }
    for (unsigned i = 0; thread == 0 && i < meeting->awaited; i++) {
        sem_wait(&meeting->arrivals);
    }
    meeting->threads[thread] = gettid();
    meeting->niceness[thread] = getpriority(PRIO_PROCESS, (id_t)gettid());
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    meeting->cpu_counts[thread] = CPU_COUNT(&allowed);
    meeting->calls[thread]++;
}

static meeting hold_meeting(helpers *team, unsigned wanted, unsigned awaited) {
    meeting meeting = {.awaited = awaited};
    sem_init(&meeting.arrivals, 0, 0);
    helpers_share(team, meet, &meeting, wanted);
    sem_destroy(&meeting.arrivals);
    return meeting;
}

START_TEST(each_helper_keeps_its_number_and_a_low_priority) {
    helpers *team = helpers_start(HELPER_COUNT, NICENESS);
    meeting first = hold_meeting(team, 100, HELPER_COUNT);
    ck_assert_int_eq(first.threads[0], gettid());
    int lowered = first.niceness[0] + NICENESS < 19 ? first.niceness[0] + NICENESS : 19;
    for (unsigned loan = 0; loan < 12; loan++) {
        unsigned wanted = loan % (HELPER_COUNT + 1);
        meeting next = hold_meeting(team, wanted, wanted);
        for (unsigned thread = 1; thread <= HELPER_COUNT; thread++) {
            ck_assert_uint_eq(next.calls[thread], thread <= wanted);
            ck_assert(thread > wanted || next.threads[thread] == first.threads[thread]);
            ck_assert(thread > wanted || next.niceness[thread] == lowered);
        }
    }
    helpers_stop(team);
}
END_TEST

START_TEST(a_helper_leaves_the_borrower_its_cpu) {
    helpers *team = helpers_start(1, NICENESS);
    meeting held = hold_meeting(team, 1, 1);
    ck_assert_int_eq(held.cpu_counts[1], held.cpu_counts[0] > 1 ? held.cpu_counts[0] - 1 : 1);
    helpers_stop(team);
}
END_TEST

static void *borrow_briefly(void *team) {
    for (int loan = 0; loan < 5000; loan++) {
        meeting held = hold_meeting(team, HELPER_COUNT, 0);
        REQUIRE(held.calls[0] == 1, "the caller worked %u times", held.calls[0]);
        for (unsigned thread = 1; thread <= HELPER_COUNT; thread++) {
            REQUIRE(held.calls[thread] <= 1, "a helper worked twice in one loan");
        }
    }
    return NULL;
}

START_TEST(rival_borrowers_may_finish_before_the_helpers_come) {
    helpers *team = helpers_start(HELPER_COUNT, NICENESS);
    pthread_t rival;
    ck_assert_int_eq(pthread_create(&rival, NULL, borrow_briefly, team), 0);
    borrow_briefly(team);
    pthread_join(rival, NULL);
    helpers_stop(team);
}
END_TEST

static void borrow_again(void *team, unsigned thread) {
    if (thread == 0) {
        meeting held = hold_meeting(team, 1, 0);
        ck_assert_uint_eq(held.calls[0], 1);
        ck_assert_uint_eq(held.calls[1], 0);
    }
}

START_TEST(a_second_borrower_works_alone) {
    helpers *team = helpers_start(1, NICENESS);
    helpers_share(team, borrow_again, team, 1);
    helpers_stop(team);
}
END_TEST

START_TEST(helpers_fill_the_cpus_that_the_borrower_leaves) {
    ck_assert_uint_eq(long_lane_helper_count(8, 1), 0);
    ck_assert_uint_eq(long_lane_helper_count(1, 8), 0);
    ck_assert_uint_eq(long_lane_helper_count(8, 2), 1);
    ck_assert_uint_eq(long_lane_helper_count(8, 8), 7);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_helper_keeps_its_number_and_a_low_priority);
    tcase_add_test(tests, a_helper_leaves_the_borrower_its_cpu);
    tcase_add_test(tests, rival_borrowers_may_finish_before_the_helpers_come);
    tcase_add_test(tests, a_second_borrower_works_alone);
    tcase_add_test(tests, helpers_fill_the_cpus_that_the_borrower_leaves);
}
