/* A job is written as its tenant's letter and its caller's digit, followed by `w` for a writer or
 * `x` for an exclusive job. */
#include "http/fair_queue.h"
#include "support/suite.h"

#include <string.h>

enum {
    MAX_JOBS = 16
};

static fair_queue queue;
static job jobs[MAX_JOBS];
static job_turn turns[MAX_JOBS];
static size_t job_count;
static size_t begun;
static size_t ended;

static void reset(fair_limits limits) {
    queue = (fair_queue){.limits = limits};
    job_count = begun = ended = 0;
}

static job *add(const char *name) {
    job *added = &jobs[job_count++];
    *added = (job){.tenant = {name[0]}, .caller = {name[1]}};
    if (name[2] == 'w' || name[2] == 'x') {
        added->kind = name[2] == 'w' ? JOB_WRITER : JOB_EXCLUSIVE;
    }
    return fair_queue_add(&queue, added);
}

static void add_all(const char *names) {
    for (; *names != '\0'; names += strspn(names, " ")) {
        ck_assert_ptr_null(add(names));
        names += strcspn(names, " ");
    }
}

/* Starts every job that may start, and gives their names in order. */
static const char *start_all(void) {
    static char names[2 * MAX_JOBS + 1];
    size_t length = 0;
    while (fair_queue_is_ready(&queue)) {
        const job *started = fair_queue_begin_turn(&queue, &turns[begun++]);
        names[length++] = started->tenant[0];
        names[length++] = started->caller[0];
    }
    names[length] = '\0';
    return names;
}

static void expect_to_start(const char *expected) {
    const char *started = start_all();
    ck_assert_str_eq(started, expected);
}

static void end_oldest(void) {
    fair_queue_end_turn(turns[ended++]);
}

static void drain(void) {
    for (start_all(); ended < begun; start_all()) {
        end_oldest();
    }
    ck_assert_uint_eq(queue.all.queued, 0);
    ck_assert_ptr_null(queue.all.children);
}

START_TEST(tenants_take_turns_and_so_do_their_callers) {
    reset((fair_limits){.total.max_running = 1});
    add_all("a1 a1 a1 a2 b1 b1");
    const char *const order[] = {"a1", "b1", "a2", "b1", "a1", "a1"};
    for (size_t index = 0; index < sizeof order / sizeof *order; index++) {
        expect_to_start(order[index]);
        end_oldest();
    }
    drain();
}
END_TEST

START_TEST(the_tenant_with_the_fewest_running_goes_first) {
    reset((fair_limits){0});
    add_all("a1 a1");
    expect_to_start("a1a1");
    add_all("a1 b1 b1");
    expect_to_start("b1b1a1");
    drain();
}
END_TEST

START_TEST(callers_and_tenants_stay_within_their_limits) {
    reset((fair_limits){.tenant.max_running = 3, .caller.max_running = 2});
    add_all("a1 a1 a1");
    expect_to_start("a1a1");
    add_all("a2 a2 b1");
    expect_to_start("b1a2");
    drain();
}
END_TEST

START_TEST(writers_leave_room_for_readers) {
    reset((fair_limits){.total.max_writers = 3, .tenant.max_writers = 2});
    add_all("a1w a2x a3w");
    expect_to_start("a1a2");
    add_all("b1w c1w a4 c2");
    expect_to_start("b1c2a4");
    drain();
}
END_TEST

START_TEST(an_exclusive_job_runs_alone_and_is_not_overtaken) {
    reset((fair_limits){0});
    add_all("a1 a1x a1 a1");
    expect_to_start("a1");
    end_oldest();
    expect_to_start("a1");
    end_oldest();
    expect_to_start("a1a1");
    drain();
}
END_TEST

START_TEST(a_full_queue_refuses_whoever_has_the_most_waiting) {
    reset((fair_limits){.max_queued = 4});
    add_all("a1 a1 a1 a1");
    const struct {
        const char *added;
        size_t refused;
    } steps[] = {{"a1", 4}, {"b1", 3}, {"a2", 2}, {"b1", 1}, {"b1", 8}};
    for (size_t index = 0; index < sizeof steps / sizeof *steps; index++) {
        const job *refused = add(steps[index].added);
        ck_assert_ptr_eq(refused, &jobs[steps[index].refused]);
    }
    drain();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, tenants_take_turns_and_so_do_their_callers);
    tcase_add_test(tests, the_tenant_with_the_fewest_running_goes_first);
    tcase_add_test(tests, callers_and_tenants_stay_within_their_limits);
    tcase_add_test(tests, writers_leave_room_for_readers);
    tcase_add_test(tests, an_exclusive_job_runs_alone_and_is_not_overtaken);
    tcase_add_test(tests, a_full_queue_refuses_whoever_has_the_most_waiting);
}
