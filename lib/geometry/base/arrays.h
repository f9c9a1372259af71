/* Allocation for the steps that analyse a mesh. NULL always means out of memory, even for an empty
 * array. */
#ifndef SELVAGE_ARRAYS_H
#define SELVAGE_ARRAYS_H

#include <selvage/base.h>

#include <stdlib.h>
#include <string.h>

static inline void *array_of_zeros(size_t count, size_t size) {
    return calloc(count > 0 ? count : 1, size);
}

/* Indices that are all SV_NONE. */
static inline uint32_t *array_of_none(size_t count) {
    if (count >= SIZE_MAX / sizeof(uint32_t)) {
        return NULL;
    }
    size_t bytes = (count > 0 ? count : 1) * sizeof(uint32_t);
    uint32_t *indices = malloc(bytes);
    return indices != NULL ? memset(indices, 0xFF, bytes) : NULL;
}

static inline uint32_t lower_of(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t higher_of(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* Turns the sizes of buckets into where each starts, for a counting sort. Returns their sum. */
static inline uint32_t sizes_to_starts(uint32_t *sizes, uint32_t count) {
    uint32_t start = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t size = sizes[i];
        sizes[i] = start;
        start += size;
    }
    return start;
}

/* -1, 0 or 1, for qsort. */
static inline int compare_indices(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static inline int compare_keys(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

#endif
