#include "memory/budget.h"
#include "support/suite.h"

#include <poll.h>
#include <pthread.h>

#define MIB(count) ((uint64_t)(count) << 20)

static void set_capacity(void) {
    budget_set_capacity(MIB(64));
}

static bool charge(claim *claim, uint64_t bytes, bool may_wait) {
    claim_begin_metering(claim, may_wait);
    bool charged = budget_charge(bytes);
    claim_end_metering(claim);
    return charged;
}

static fault_code explanation(const claim *claim) {
    fault fault = {.code = FAULT_NONE};
    claim_explain(claim, &fault);
    return fault.code;
}

START_TEST(a_claim_may_take_the_whole_budget_and_no_more) {
    claim alone = {0};
    ck_assert(charge(&alone, MIB(64), false));
    ck_assert_uint_eq(budget_used(), MIB(64));
    ck_assert(!charge(&alone, 1, true));
    ck_assert_int_eq(explanation(&alone), FAULT_TOO_LARGE);
    ck_assert(!charge(&alone, SIZE_MAX, true));
    claim_shrink(&alone, 0);
    ck_assert_uint_eq(budget_used(), 0);
}
END_TEST

START_TEST(a_full_budget_refuses_large_claims_first_and_picks_never) {
    claim large = {0};
    claim other = {0};
    ck_assert(charge(&large, MIB(64), false));
    ck_assert(!charge(&other, CLAIM_SMALL_BYTES + 1, false));
    ck_assert_int_eq(explanation(&other), FAULT_BUSY);

    claim small[4] = {0};
    for (int index = 0; index < 4; index++) {
        ck_assert(charge(&small[index], CLAIM_SMALL_BYTES, false));
    }
    ck_assert(!charge(&other, CLAIM_FREE_BYTES + 1, false));
    ck_assert(charge(&other, CLAIM_FREE_BYTES, false));
    ck_assert_uint_eq(budget_used(), MIB(68));
}
END_TEST

START_TEST(a_large_claim_gets_small_blocks_from_a_full_budget_up_to_a_bound) {
    claim first = {0};
    claim second = {0};
    ck_assert(charge(&first, MIB(32), false) && charge(&second, MIB(32), false));
    int blocks = 0;
    while (charge(&second, 4096, true)) {
        blocks++;
    }
    ck_assert_int_eq(blocks, 512);
}
END_TEST

START_TEST(a_refund_never_reaches_the_body) {
    claim upload = {0};
    ck_assert(claim_grow_body(&upload, MIB(8)));
    claim_begin_metering(&upload, false);
    ck_assert(budget_charge(MIB(16)));
    budget_refund(MIB(4));
    ck_assert_uint_eq(budget_used(), MIB(20));
    budget_refund(MIB(40));
    claim_end_metering(&upload);
    ck_assert_uint_eq(budget_used(), MIB(8));
    ck_assert(budget_charge(MIB(100)));
}
END_TEST

START_TEST(bodies_leave_room_to_work_unless_alone) {
    claim first = {0};
    claim second = {0};
    ck_assert(claim_foresee_body(&first, MIB(60)));
    ck_assert_uint_eq(budget_used(), 0);
    ck_assert(claim_grow_body(&first, MIB(24)));
    ck_assert(claim_grow_body(&second, MIB(10)));
    ck_assert(!claim_grow_body(&second, MIB(11)));
    ck_assert_int_eq(explanation(&second), FAULT_BUSY);
    ck_assert(!claim_foresee_body(&second, MIB(65)));
    ck_assert_int_eq(explanation(&second), FAULT_TOO_LARGE);
}
END_TEST

static void *wait_for_40_mib(void *claim) {
    return charge(claim, MIB(40), true) ? claim : NULL;
}

START_TEST(one_claim_waits_while_the_others_give_way) {
    claim holder = {0};
    claim waiter = {0};
    claim latecomer = {0};
    ck_assert(charge(&holder, MIB(32), false));
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, wait_for_40_mib, &waiter), 0);
    while (claim_foresee_body(&latecomer, MIB(2))) {
        poll(NULL, 0, 1);
    }
    ck_assert(!charge(&holder, MIB(2), true));
    claim_shrink(&holder, 0);
    void *granted = NULL;
    pthread_join(thread, &granted);
    ck_assert_ptr_nonnull(granted);
    ck_assert_uint_eq(budget_used(), MIB(40));
}
END_TEST

START_TEST(a_scrape_does_not_count_its_own_answer) {
    budget_set_capacity(1 << 30);
    claim other = {0};
    claim scrape = {0};
    ck_assert(claim_grow_body(&other, 1 << 20));
    claim_begin_metering(&scrape, false);
    bool charged = budget_charge(1 << 18);
    uint64_t shown = budget_used_by_others();
    claim_end_metering(&scrape);
    ck_assert(charged);
    ck_assert_uint_eq(shown, 1 << 20);
    claim_shrink(&scrape, 0);
    claim_shrink(&other, 0);
}

static const caller NORTH = {.tenant = "north"};
static const caller NORTH_TOKEN = {.tenant = "north", .session = "1"};
static const caller NORTH_OTHER_TOKEN = {.tenant = "north", .session = "2"};
static const caller SOUTH = {.tenant = "south"};

/* Makes claims of one size until one is refused, and returns what they hold. */
static uint64_t hold_all(const caller *caller, uint64_t bytes, bool as_bodies) {
    static claim claims[2048];
    static size_t count;
    for (uint64_t held = 0;; held += bytes) {
        claim *next = &claims[count++];
        next->caller = caller;
        if (!(as_bodies ? claim_grow_body(next, bytes) : charge(next, bytes, false))) {
            ck_assert_int_eq(explanation(next), FAULT_BUSY);
            return held;
        }
    }
}

static const uint64_t CLAIM_SIZES[] = {64 << 10, CLAIM_SMALL_BYTES, MIB(2), MIB(5)};

START_TEST(one_token_leaves_room_for_its_tenant_and_for_others) {
    ck_assert_uint_ge(hold_all(&NORTH_TOKEN, CLAIM_SIZES[_i / 2], _i % 2), MIB(20));
    claim neighbour = {.caller = &NORTH_OTHER_TOKEN};
    claim stranger = {.caller = &SOUTH};
    ck_assert(charge(&neighbour, MIB(16), false));
    ck_assert(charge(&stranger, MIB(20), false));
}

START_TEST(one_tenant_leaves_room_for_others) {
    ck_assert_uint_ge(hold_all(&NORTH, CLAIM_SIZES[_i / 2], _i % 2), MIB(40));
    hold_all(&NORTH_TOKEN, CLAIM_SIZES[_i / 2], _i % 2);
    claim stranger = {.caller = &SOUTH};
    ck_assert(charge(&stranger, MIB(19), false));
}

START_TEST(without_callers_claims_fill_the_budget) {
    ck_assert_uint_eq(hold_all(NULL, MIB(2), false), MIB(64));
}

START_TEST(a_lone_request_takes_the_whole_budget_and_the_overdraft_is_shared) {
    claim ended = {.caller = &NORTH_TOKEN};
    claim alone = {.caller = &NORTH_TOKEN};
    ck_assert(charge(&ended, MIB(8), false));
    claim_shrink(&ended, 0);
    ck_assert(charge(&alone, MIB(64), false));
    ck_assert_uint_eq(hold_all(&NORTH_TOKEN, MIB(1), false), MIB(1));
    ck_assert_uint_eq(hold_all(&NORTH, MIB(1), false), MIB(1));
    ck_assert_uint_eq(hold_all(&SOUTH, MIB(1), false), MIB(2));
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_capacity, NULL);
    tcase_add_test(tests, a_claim_may_take_the_whole_budget_and_no_more);
    tcase_add_test(tests, a_full_budget_refuses_large_claims_first_and_picks_never);
    tcase_add_test(tests, a_large_claim_gets_small_blocks_from_a_full_budget_up_to_a_bound);
    tcase_add_test(tests, a_refund_never_reaches_the_body);
    tcase_add_test(tests, bodies_leave_room_to_work_unless_alone);
    tcase_add_test(tests, one_claim_waits_while_the_others_give_way);
    tcase_add_test(tests, a_scrape_does_not_count_its_own_answer);
    tcase_add_loop_test(tests, one_token_leaves_room_for_its_tenant_and_for_others, 0, 8);
    tcase_add_loop_test(tests, one_tenant_leaves_room_for_others, 0, 8);
    tcase_add_test(tests, without_callers_claims_fill_the_budget);
    tcase_add_test(tests, a_lone_request_takes_the_whole_budget_and_the_overdraft_is_shared);
}
