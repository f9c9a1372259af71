/* Each helper has a state that the borrower and it change in turn. Loans come back to back, and
 * waking a thread takes tens of microseconds, so both sides spin for a moment before they sleep.
 *
 * A helper is useful only with a CPU to itself. Some kernels wake it on the borrower's CPU and
 * leave it there for the length of a request, so each helper is confined to its share of the other
 * CPUs. */
#include "http/helpers.h"

#include "base/clock.h"
#include "base/scheduling.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SPIN_US = 500,
    /* A helper that loses its CPU for longer than this holds up the borrower, and so takes a rest.
     */
    TOLERATED_DELAY_US = 4000,
    REST_PER_DELAY = 8,
    LONGEST_REST_US = 500 * 1000,
};

typedef enum helper_state {
    HELPER_IDLE,
    HELPER_ASKED, /* the borrower may still take its request back */
    HELPER_WORKING,
    HELPER_STOPPING,
} helper_state;

typedef struct helper {
    _Atomic helper_state state;
    pthread_mutex_t lock; /* only for sleeping */
    pthread_cond_t changed;
    helpers *team;
    unsigned number;
    pthread_t thread;
} helper;

struct helpers {
    int niceness;
    atomic_bool is_lent;
    sv_shared_work *work;
    void *argument;
    cpu_set_t cpus; /* that the helpers were last spread over */
    unsigned count;
    helper members[];
};

static void set_state(helper *helper, helper_state state) {
    atomic_store(&helper->state, state);
    /* A thread that read the old state under the lock is asleep by the time that this gets it. */
    pthread_mutex_lock(&helper->lock);
    pthread_mutex_unlock(&helper->lock);
    pthread_cond_broadcast(&helper->changed);
}

static bool replace_state(helper *helper, helper_state from, helper_state to) {
    return atomic_compare_exchange_strong(&helper->state, &from, to);
}

/* A helper that is woken too late for one loan still returns, to be awake for the next. */
static void wait_a_while(helper *helper, helper_state state) {
    int64_t end_us = clock_steady_us() + SPIN_US;
    do {
        if (atomic_load(&helper->state) != state) {
            return;
        }
    } while (clock_steady_us() < end_us);
    pthread_mutex_lock(&helper->lock);
    if (atomic_load(&helper->state) == state) {
        pthread_cond_wait(&helper->changed, &helper->lock);
    }
    pthread_mutex_unlock(&helper->lock);
}

static void work_once(helper *helper) {
    int64_t absent_us = clock_steady_us() - clock_thread_us();
    helper->team->work(helper->team->argument, helper->number);
    set_state(helper, HELPER_IDLE);
    int64_t delay_us = clock_steady_us() - clock_thread_us() - absent_us;
    if (delay_us > TOLERATED_DELAY_US) {
        int64_t rest_us = REST_PER_DELAY * delay_us;
        usleep(rest_us < LONGEST_REST_US ? (useconds_t)rest_us : LONGEST_REST_US);
    }
}

static void *help(void *context) {
    helper *helper = context;
    pthread_setname_np(pthread_self(), "helper");
    scheduling_work_in_background(helper->team->niceness);
    while (atomic_load(&helper->state) != HELPER_STOPPING) {
        wait_a_while(helper, HELPER_IDLE);
        if (replace_state(helper, HELPER_ASKED, HELPER_WORKING)) {
            work_once(helper);
        }
    }
    return NULL;
}

helpers *helpers_start(unsigned count, int niceness) {
    helpers *team = calloc(1, sizeof *team + count * sizeof(helper));
    if (team == NULL) {
        return NULL;
    }
    team->niceness = niceness;
    for (; team->count < count; team->count++) {
        helper *helper = &team->members[team->count];
        *helper = (struct helper){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER,
                                  .team = team,
                                  .number = team->count + 1};
        if (pthread_create(&helper->thread, NULL, help, helper) != 0) {
            helpers_stop(team);
            return NULL;
        }
    }
    return team;
}

/* Every `step`th CPU of the set, from its `first`. */
static cpu_set_t share_of(const cpu_set_t *cpus, unsigned first, unsigned step) {
    cpu_set_t share;
    CPU_ZERO(&share);
    for (unsigned cpu = 0, rank = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, cpus) && rank++ % step == first) {
            CPU_SET(cpu, &share);
        }
    }
    return share;
}

/* Where the kernel refuses, a helper stays where it is, and only speed suffers. */
static void spread_over_other_cpus(helpers *team) {
    cpu_set_t others;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof others, &others) != 0) {
        return;
    }
    CPU_CLR((unsigned)own, &others);
    if (CPU_EQUAL(&others, &team->cpus)) {
        return;
    }
    team->cpus = others;
    for (unsigned index = 0; index < team->count; index++) {
        cpu_set_t share = share_of(&others, index, team->count);
        pthread_setaffinity_np(team->members[index].thread, sizeof share, &share);
    }
}

/* Waits only for a helper that has begun. */
static void dismiss(helper *helper) {
    if (!replace_state(helper, HELPER_ASKED, HELPER_IDLE)) {
        while (atomic_load(&helper->state) == HELPER_WORKING) {
            wait_a_while(helper, HELPER_WORKING);
        }
    }
}

void helpers_share(helpers *helpers, sv_shared_work *work, void *argument, unsigned wanted) {
    unsigned count = wanted < helpers->count ? wanted : helpers->count;
    if (count == 0 || atomic_exchange(&helpers->is_lent, true)) {
        work(argument, 0);
        return;
    }
    spread_over_other_cpus(helpers);
    helpers->work = work;
    helpers->argument = argument;
    for (unsigned index = 0; index < count; index++) {
        set_state(&helpers->members[index], HELPER_ASKED);
    }
    work(argument, 0);
    for (unsigned index = 0; index < count; index++) {
        dismiss(&helpers->members[index]);
    }
    atomic_store(&helpers->is_lent, false);
}

void helpers_stop(helpers *helpers) {
    if (helpers == NULL) {
        return;
    }
    for (unsigned index = 0; index < helpers->count; index++) {
        helper *helper = &helpers->members[index];
        set_state(helper, HELPER_STOPPING);
        pthread_join(helper->thread, NULL);
        pthread_cond_destroy(&helper->changed);
        pthread_mutex_destroy(&helper->lock);
    }
    free(helpers);
}
