/* The process's one memory budget, which requests claim from as they use memory.
 *
 * Nothing is estimated. While a thread works for a request, the daemon's allocator (see
 * allocator.c) charges each block to that request's claim, and fails when the budget does.
 *
 * A claim must leave as much free as its tenant's other claims hold, up to a third of the budget,
 * and as much again for its token's other claims. So one request may use the whole budget, but
 * many requests of one caller cannot. */
#ifndef SERVER_BUDGET_H
#define SERVER_BUDGET_H

#include "base/caller.h"
#include "base/fault.h"

enum {
    /* A request's first bytes are not counted, so a pick never takes the budget's lock. */
    CLAIM_FREE_BYTES = 32 << 10,
    /* Claims up to this size may exceed the budget by a sixteenth, so that large requests cannot
     * starve small ones. */
    CLAIM_SMALL_BYTES = 1 << 20,
};

typedef enum shortage {
    SHORTAGE_NONE,
    SHORTAGE_FOR_NOW,  /* other requests hold the memory */
    SHORTAGE_FOR_GOOD, /* it needs more than the whole budget */
} shortage;

/* One request's memory. Start with a zeroed one, and use it from one thread at a time. */
typedef struct claim {
    const caller *caller;    /* set before it grows; NULL if callers cannot be told apart */
    uint64_t bytes;          /* in use */
    uint64_t granted;        /* taken from the budget */
    uint64_t bytes_at_start; /* `bytes` when metering began */
    shortage shortage;       /* why it was last refused */
    bool may_wait;
    struct claim *prev, *next; /* among the claims that have a grant */
} claim;

/* Call it before any claim is made. Until then there is no limit. */
void budget_set_capacity(uint64_t bytes);
uint64_t budget_capacity(void);

/* The total granted to all claims. */
uint64_t budget_used(void);

/* The same total, less the claim that this thread is metering. */
uint64_t budget_used_by_others(void);

/* Whether a body of this size could be taken now. It reserves nothing. */
bool claim_foresee_body(claim *claim, uint64_t bytes);

/* Raises the claim to `bytes` for a body, if that leaves room to work on the body too. */
bool claim_grow_body(claim *claim, uint64_t bytes);

/* Lowers the claim to `bytes`, if it is higher. End every claim with 0. */
void claim_shrink(claim *claim, uint64_t bytes);

/* Charges this thread's allocations to the claim. When memory is short, one claim with `may_wait`
 * waits a few seconds for it and the others are refused, so that at least one request can
 * finish. */
void claim_begin_metering(claim *claim, bool may_wait);
void claim_end_metering(claim *claim);

/* Between these two calls, this thread's allocations and frees are not counted. */
claim *budget_pause_metering(void);
void budget_resume_metering(claim *paused);

/* Sets the fault that tells a client why the claim was refused. */
void claim_explain(const claim *claim, fault *fault);

/* For the allocator, and for a cache that takes memory over from a request. On a thread that is not
 * metered, they do nothing and succeed. */
bool budget_charge(size_t bytes);
void budget_add_rounding(size_t bytes); /* the few bytes by which a block exceeds its charge */
void budget_refund(size_t bytes);

#endif
