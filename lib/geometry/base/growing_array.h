/* An array that grows at its end. */
#ifndef SELVAGE_GROWING_ARRAY_H
#define SELVAGE_GROWING_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A zeroed one is empty. Growing moves `items`, which comes from malloc. */
typedef struct sv_array {
    void *items;
    size_t count;
    size_t capacity;
} sv_array;

static inline bool array_reserve(sv_array *array, size_t capacity, size_t item_size) {
    if (capacity <= array->capacity) {
        return true;
    }
    void *items = realloc(array->items, capacity * item_size);
    if (items == NULL) {
        return false;
    }
    array->items = items;
    array->capacity = capacity;
    return true;
}

/* False when out of memory. `item` must not lie in the array. */
static inline bool array_push(sv_array *array, const void *item, size_t item_size) {
    if (array->count == array->capacity &&
        !array_reserve(array, array->capacity + array->capacity / 2 + 16, item_size)) {
        return false;
    }
    memcpy((char *)array->items + array->count++ * item_size, item, item_size);
    return true;
}

static inline void array_sort(sv_array *array, size_t item_size,
                              int (*compare)(const void *, const void *)) {
    if (array->count > 1) {
        qsort(array->items, array->count, item_size, compare);
    }
}

#endif
