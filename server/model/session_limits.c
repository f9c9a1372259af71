#include "model/session_limits.h"

#include "memory/budget.h"

enum {
    MAX_ITEM_BYTES = 16 << 20,
    MAX_CACHE_BYTES = 128 << 20,

    /* The costliest request undoes a change to every item of a session that is not cached. In
     * multiples of the items' size, it holds the session (2), two copies of the step (2), the
     * step's row (2) and the response (4). The rest is margin. */
    BUDGET_PER_ITEM_BYTE = 12,

    /* With the default budget, this is about half of the memory that is kept in reserve. */
    BUDGET_PER_CACHE_BYTE = 6,
};

static size_t share_of_budget(uint64_t divisor, size_t most) {
    uint64_t share = budget_capacity() / divisor;
    return share < most ? (size_t)share : most;
}

size_t session_item_bytes_limit(void) {
    return share_of_budget(BUDGET_PER_ITEM_BYTE, MAX_ITEM_BYTES);
}

size_t session_total_bytes_limit(void) {
    return 2 * session_item_bytes_limit();
}

size_t session_cache_bytes_limit(void) {
    return share_of_budget(BUDGET_PER_CACHE_BYTE, MAX_CACHE_BYTES);
}
