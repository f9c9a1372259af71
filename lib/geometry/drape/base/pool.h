/* Arrays that are freed together. A drape has dozens, and all last until it ends. */
#ifndef SELVAGE_DRAPE_POOL_H
#define SELVAGE_DRAPE_POOL_H

#include "geometry/base/arrays.h"
#include "geometry/base/growing_array.h"

/* A zeroed pool is empty. */
typedef struct sv_pool {
    sv_array blocks;
    size_t bytes;
    bool has_failed; /* so that a caller can take several arrays, and check once */
} sv_pool;

/* Zeroed memory, or NULL. */
static inline void *pool_take(sv_pool *pool, size_t count, size_t size) {
    void *block = array_of_zeros(count, size);
    if (block == NULL || !array_push(&pool->blocks, &block, sizeof block)) {
        free(block);
        pool->has_failed = true;
        return NULL;
    }
    pool->bytes += count * size;
    return block;
}

static inline void pool_free(sv_pool *pool) {
    for (size_t i = 0; i < pool->blocks.count; i++) {
        free(((void **)pool->blocks.items)[i]);
    }
    free(pool->blocks.items);
    *pool = (sv_pool){0};
}

#endif
