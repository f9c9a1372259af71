/* A round is one call of sv_team_run. Each thread starts at its own share of the tasks, so a task's
 * data stay in one core's cache from round to round. It then takes whatever is left, so nobody
 * waits for a helper that is late or was descheduled between tasks.
 *
 * Waiting is spinning, since waking a thread takes longer than a round. */
#include "geometry/drape/base/team.h"

#include <sched.h>

/* An order is the round's number times ORDER_UNIT, plus its count of tasks or DISMISSED. A task's
 * state is twice the round in which it was last claimed, plus one once it is done. */
enum {
    ORDER_UNIT = 256,
    DISMISSED = ORDER_UNIT - 1,
    SPINS_BEFORE_YIELDING = 2000,
};

typedef struct gathering {
    sv_team *team;
    bool (*lead)(void *context);
    void *context;
    bool result;
} gathering;

/* A long wait means that the other thread lost its core, perhaps to this one. */
static void wait_a_moment(unsigned *spins) {
    if (++*spins > SPINS_BEFORE_YIELDING) {
        sched_yield();
    }
#ifdef __SSE__
    __builtin_ia32_pause();
#endif
}

/* The task and its context are read only once it is claimed, since the round cannot end then. */
static void run_if_free(sv_team *team, uint64_t round, uint32_t index) {
    _Atomic uint64_t *state = &team->states[index].value;
    uint64_t seen = atomic_load_explicit(state, memory_order_relaxed);
    if (seen < 2 * round && atomic_compare_exchange_strong(state, &seen, 2 * round)) {
        team->order.task(team->order.context, index);
        atomic_store_explicit(state, 2 * round + 1, memory_order_release);
    }
}

/* Task 0 is always the leader's, which spares it a claim. */
static void help_with(sv_team *team, uint64_t order, unsigned thread) {
    uint32_t count = (uint32_t)(order % ORDER_UNIT);
    uint32_t first =
        share_start(count, atomic_load_explicit(&team->size, memory_order_relaxed), thread);
    for (uint32_t i = first; i < first + count; i++) {
        if (i % count != 0) {
            run_if_free(team, order / ORDER_UNIT, i % count);
        }
    }
}

static void help(sv_team *team, unsigned thread) {
    unsigned size = atomic_load(&team->size);
    while (size <= thread && !atomic_compare_exchange_weak(&team->size, &size, thread + 1)) {
    }
    uint64_t last = 0;
    unsigned spins = 0;
    while (last % ORDER_UNIT != DISMISSED) {
        uint64_t order = atomic_load_explicit(&team->order.value, memory_order_acquire);
        if (order == last) {
            wait_a_moment(&spins);
        } else if (order % ORDER_UNIT != DISMISSED) {
            help_with(team, order, thread);
            spins = 0;
        }
        last = order;
    }
}

/* Gives the new round's number. */
static uint64_t give_order(sv_team *team, uint32_t count) {
    uint64_t round =
        atomic_load_explicit(&team->order.value, memory_order_relaxed) / ORDER_UNIT + 1;
    atomic_store_explicit(&team->order.value, round * ORDER_UNIT + count, memory_order_release);
    return round;
}

static void take_part(void *argument, unsigned thread) {
    gathering *gathering = argument;
    if (thread > 0) {
        help(gathering->team, thread);
        return;
    }
    gathering->result = gathering->lead(gathering->context);
    give_order(gathering->team, DISMISSED);
}

bool sv_team_gather(sv_team *team, bool (*lead)(void *context), void *context) {
    gathering gathering = {team, lead, context, false};
    give_order(team, 0);
    job_share(team->job, take_part, &gathering, team->helper_count);
    atomic_store(&team->size, 0);
    return gathering.result;
}

void sv_team_run(sv_team *team, uint32_t count, sv_task *task, void *context) {
    team->order.task = task;
    team->order.context = context;
    uint64_t round = give_order(team, count);
    task(context, 0);
    for (uint32_t i = 1; i < count; i++) {
        run_if_free(team, round, i);
    }
    unsigned spins = 0;
    for (uint32_t i = 1; i < count; i++) {
        while (atomic_load_explicit(&team->states[i].value, memory_order_acquire) % 2 == 0) {
            wait_a_moment(&spins);
        }
    }
}
