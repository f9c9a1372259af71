/* The process's one memory budget, which requests claim from as they use memory.
 *
 * Nothing is estimated. While a thread works for a request, the daemon's allocator (see
 * allocator.c) charges each block to that request's claim, and fails when the budget does. */
#ifndef SERVER_BUDGET_H
#define SERVER_BUDGET_H

#include "base/fault.h"

enum {
    /* A request's first bytes are free, so a pick touches nothing that threads share. */
    CLAIM_FREE_BYTES = 32 << 10,
    /* Claims up to this size may overdraw the budget a little, so large ones cannot crowd them
     * out. */
    CLAIM_SMALL_BYTES = 1 << 20,
};

typedef enum shortage {
    SHORTAGE_NONE,
    SHORTAGE_FOR_NOW,  /* other requests have the memory */
    SHORTAGE_FOR_GOOD, /* the whole budget would not do */
} shortage;

/* One request's memory. Start with a zeroed one, and use it from one thread at a time. */
typedef struct claim {
    uint64_t bytes;          /* in use */
    uint64_t granted;        /* taken from the budget */
    uint64_t bytes_at_start; /* of the metering */
    shortage shortage;       /* why it was last refused */
    bool may_wait;
} claim;

/* Call it before any claim is made. Until then there is no limit. */
void budget_set_capacity(uint64_t bytes);
uint64_t budget_capacity(void);

/* What all claims have been granted. */
uint64_t budget_used(void);

/* Without the claim that this thread is metering. */
uint64_t budget_used_by_others(void);

/* Whether a body of this size could be taken now. It reserves nothing. */
bool claim_foresee_body(claim *claim, uint64_t bytes);

/* Raises the claim to `bytes` for a body, if that leaves room to work on the body too. */
bool claim_grow_body(claim *claim, uint64_t bytes);

/* Lowers the claim to `bytes`, if it is higher. End every claim with 0. */
void claim_shrink(claim *claim, uint64_t bytes);

/* Charges this thread's allocations to the claim. Of the claims that may wait, one at a time waits
 * a few seconds for memory while the others are refused, so they cannot all starve each other. */
void claim_begin_metering(claim *claim, bool may_wait);
void claim_end_metering(claim *claim);

/* Sets the fault that tells a client of the claim's shortage. */
void claim_explain(const claim *claim, fault *fault);

/* For the allocator. On a thread that is not metered, they do nothing and succeed. */
bool budget_charge(size_t bytes);
void budget_add_rounding(size_t bytes); /* the few bytes by which a block exceeds its charge */
void budget_refund(size_t bytes);

#endif
