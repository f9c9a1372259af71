#include "memory/budget.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <utlist.h>

enum {
    GRAIN_BYTES = 64 << 10, /* the unit of a grant, so few allocations take the lock */
    OVERDRAFT_DIVISOR = 16,
    RESERVE_DIVISOR = 3,
    WORK_PER_BODY_BYTE = 3, /* about what reading and building a mesh takes */
    MAX_WAIT_SECONDS = 3,
};

static struct {
    uint64_t capacity;
    pthread_mutex_t lock; /* covers the rest */
    pthread_cond_t returned;
    uint64_t used;
    claim *holders;
    const claim *favoured; /* the one claim that may wait, until its metering ends */
    uint64_t awaited;      /* the bytes that are reserved for it while it waits */
} budget = {
    .capacity = INT64_MAX,
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .returned = PTHREAD_COND_INITIALIZER,
};

static _Thread_local claim *metered;

void budget_set_capacity(uint64_t bytes) {
    budget.capacity = bytes;
}

uint64_t budget_capacity(void) {
    return budget.capacity;
}

uint64_t budget_used(void) {
    pthread_mutex_lock(&budget.lock);
    uint64_t used = budget.used;
    pthread_mutex_unlock(&budget.lock);
    return used;
}

uint64_t budget_used_by_others(void) {
    return budget_used() - (metered != NULL ? metered->granted : 0);
}

static uint64_t grant_for(uint64_t bytes) {
    if (bytes <= CLAIM_FREE_BYTES) {
        return 0;
    }
    uint64_t rounded = (bytes + GRAIN_BYTES - 1) / GRAIN_BYTES * GRAIN_BYTES;
    return rounded < budget.capacity ? rounded : budget.capacity;
}

static bool is_covered(const claim *claim, uint64_t bytes) {
    return bytes <= CLAIM_FREE_BYTES || bytes <= claim->granted;
}

static bool could_ever_fit(claim *claim, uint64_t bytes, uint64_t more) {
    if (bytes > budget.capacity || more > budget.capacity - bytes) {
        claim->shortage = SHORTAGE_FOR_GOOD;
        return false;
    }
    return true;
}

/* The caller of these functions holds the lock. */

/* What the other claims of one caller hold. */
typedef struct holdings {
    uint64_t of_tenant;
    uint64_t of_token;
} holdings;

static holdings held_beside(const claim *claim, uint64_t largest_counted) {
    holdings held = {0};
    const caller *own = claim->caller;
    if (own == NULL) {
        return held;
    }
    for (const struct claim *other = budget.holders; other != NULL; other = other->next) {
        if (other == claim || other->caller == NULL || other->granted > largest_counted ||
            strcmp(other->caller->tenant, own->tenant) != 0) {
            continue;
        }
        held.of_tenant += other->granted;
        if (caller_has_token(own) && strcmp(other->caller->session, own->session) == 0) {
            held.of_token += other->granted;
        }
    }
    return held;
}

/* The bytes that a claim must leave free for other tenants and other tokens. */
static uint64_t reserve_for_others(const claim *claim) {
    holdings held = held_beside(claim, UINT64_MAX);
    uint64_t most = budget.capacity / RESERVE_DIVISOR;
    return (held.of_tenant < most ? held.of_tenant : most) +
           (held.of_token < most ? held.of_token : most);
}

/* The holders are walked only when the largest possible reserve would not fit. */
static bool fits_with_reserve(const claim *claim, uint64_t grant, uint64_t limit) {
    uint64_t total = budget.used - claim->granted + grant;
    if (total > limit) {
        return false;
    }
    uint64_t left = limit - total;
    return left >= 2 * (budget.capacity / RESERVE_DIVISOR) || left >= reserve_for_others(claim);
}

/* Only a caller's small claims count here, so that its large requests do not starve its own small
 * ones. A tenant gets about half of the overdraft, and a token a quarter. */
static bool may_use_overdraft(const claim *claim, uint64_t grant) {
    uint64_t overdraft = budget.capacity / OVERDRAFT_DIVISOR;
    if (budget.used - claim->granted + grant > budget.capacity + overdraft) {
        return false;
    }
    holdings held = held_beside(claim, CLAIM_SMALL_BYTES);
    return held.of_tenant < overdraft / 2 && held.of_token < overdraft / 4;
}

static bool has_room(const claim *claim, uint64_t grant) {
    if (grant <= CLAIM_SMALL_BYTES) {
        return fits_with_reserve(claim, grant, budget.capacity) || may_use_overdraft(claim, grant);
    }
    uint64_t kept_back = claim == budget.favoured ? 0 : budget.awaited;
    return fits_with_reserve(claim, grant + kept_back, budget.capacity);
}

/* If bodies filled the budget, no memory would be left to process any of them. So a large body also
 * needs WORK_PER_BODY_BYTE times its size to be free. That rule is waived when the budget is nearly
 * unused, because the work may need much less. */
static bool has_room_for_body(const claim *claim, uint64_t grant) {
    uint64_t others = budget.used - claim->granted;
    if (!has_room(claim, grant)) {
        return false;
    }
    return grant <= CLAIM_SMALL_BYTES || others <= budget.capacity / OVERDRAFT_DIVISOR ||
           (budget.capacity - others - grant) / WORK_PER_BODY_BYTE >= grant;
}

static bool wait_for_room(const claim *claim, uint64_t grant) {
    /* Code that was refused once may try many more allocations, and must not wait for each. */
    bool may_wait = claim->may_wait && claim->shortage == SHORTAGE_NONE;
    if (!may_wait || (budget.favoured != NULL && budget.favoured != claim)) {
        return false;
    }
    budget.favoured = claim;
    /* A caller that already holds memory elsewhere must not take more by waiting for it. */
    budget.awaited = reserve_for_others(claim) == 0 ? grant - claim->granted : 0;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += MAX_WAIT_SECONDS;
    int error = 0;
    while (error == 0 && !has_room(claim, grant)) {
        error = pthread_cond_timedwait(&budget.returned, &budget.lock, &deadline);
    }
    budget.awaited = 0;
    return has_room(claim, grant);
}

static void set_grant(claim *claim, uint64_t grant) {
    if (claim->granted == 0 && grant > 0) {
        DL_APPEND(budget.holders, claim);
    } else if (claim->granted > 0 && grant == 0) {
        DL_DELETE(budget.holders, claim);
    }
    budget.used = budget.used - claim->granted + grant;
    claim->granted = grant;
}

/* A small block may be allocated under a lock that picks need, or after a change has been stored.
 * So it never waits, and may use half of the overdraft instead. */
static bool has_or_gets_room(const claim *claim, uint64_t grant) {
    if (has_room(claim, grant)) {
        return true;
    }
    uint64_t step = grant - claim->granted;
    if (step > GRAIN_BYTES) {
        return wait_for_room(claim, grant);
    }
    uint64_t limit = budget.capacity + budget.capacity / OVERDRAFT_DIVISOR / 2;
    return fits_with_reserve(claim, grant, limit);
}

/* These functions take the lock only when the grant has to change. */

static bool grow(claim *claim, uint64_t bytes, bool (*may_have)(const struct claim *, uint64_t)) {
    if (!is_covered(claim, bytes)) {
        uint64_t grant = grant_for(bytes);
        pthread_mutex_lock(&budget.lock);
        bool allowed = may_have(claim, grant);
        if (allowed) {
            set_grant(claim, grant);
        }
        pthread_mutex_unlock(&budget.lock);
        if (!allowed) {
            claim->shortage = SHORTAGE_FOR_NOW;
            return false;
        }
    }
    claim->bytes = bytes;
    return true;
}

bool claim_foresee_body(claim *claim, uint64_t bytes) {
    if (!could_ever_fit(claim, 0, bytes)) {
        return false;
    }
    if (is_covered(claim, bytes)) {
        return true;
    }
    pthread_mutex_lock(&budget.lock);
    bool fits = has_room_for_body(claim, grant_for(bytes));
    pthread_mutex_unlock(&budget.lock);
    claim->shortage = fits ? SHORTAGE_NONE : SHORTAGE_FOR_NOW;
    return fits;
}

bool claim_grow_body(claim *claim, uint64_t bytes) {
    return could_ever_fit(claim, 0, bytes) && grow(claim, bytes, has_room_for_body);
}

void claim_shrink(claim *claim, uint64_t bytes) {
    claim->bytes = bytes < claim->bytes ? bytes : claim->bytes;
    uint64_t grant = grant_for(claim->bytes);
    if (grant < claim->granted) {
        pthread_mutex_lock(&budget.lock);
        set_grant(claim, grant);
        pthread_cond_signal(&budget.returned);
        pthread_mutex_unlock(&budget.lock);
    }
}

void claim_begin_metering(claim *claim, bool may_wait) {
    claim->shortage = SHORTAGE_NONE;
    claim->bytes_at_start = claim->bytes;
    claim->may_wait = may_wait;
    metered = claim;
}

void claim_end_metering(claim *claim) {
    metered = NULL;
    if (claim->may_wait) {
        pthread_mutex_lock(&budget.lock);
        if (budget.favoured == claim) {
            budget.favoured = NULL;
        }
        pthread_mutex_unlock(&budget.lock);
    }
}

claim *budget_pause_metering(void) {
    claim *paused = metered;
    metered = NULL;
    return paused;
}

void budget_resume_metering(claim *paused) {
    metered = paused;
}

bool budget_charge(size_t bytes) {
    claim *claim = metered;
    if (claim == NULL) {
        return true;
    }
    return could_ever_fit(claim, claim->bytes, bytes) &&
           grow(claim, claim->bytes + bytes, has_or_gets_room);
}

void budget_add_rounding(size_t bytes) {
    if (metered != NULL) {
        metered->bytes += bytes;
    }
}

/* A request also frees blocks that it was never charged for, such as a mesh that it evicts from the
 * cache. So a refund is capped at what has been charged. */
void budget_refund(size_t bytes) {
    claim *claim = metered;
    if (claim == NULL) {
        return;
    }
    uint64_t charged = claim->bytes - claim->bytes_at_start;
    claim->bytes -= bytes < charged ? bytes : charged;
    if (claim->granted > claim->bytes + CLAIM_SMALL_BYTES) {
        claim_shrink(claim, claim->bytes);
    }
}

void claim_explain(const claim *claim, fault *fault) {
    if (claim->shortage == SHORTAGE_FOR_GOOD) {
        fault_set(fault, FAULT_TOO_LARGE,
                  "this request needs more than the server's whole memory budget of %" PRIu64
                  " bytes; send or ask for less, or raise --budget-bytes",
                  budget.capacity);
    } else if (claim->shortage == SHORTAGE_FOR_NOW) {
        fault_set(fault, FAULT_BUSY,
                  "other requests are using the server's memory budget, or your share of it; "
                  "try again shortly");
    } else {
        fail_out_of_memory(fault);
    }
}
