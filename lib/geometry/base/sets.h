/* Disjoint sets of vertices. `parents[v]` is never above v, so a set's root is its lowest index. */
#ifndef SELVAGE_SETS_H
#define SELVAGE_SETS_H

#include <selvage/base.h>

/* Path halving alone keeps the amortised cost logarithmic (Tarjan and van Leeuwen 1984). */
static inline uint32_t sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    uint32_t root_a = sets_find(parents, a);
    uint32_t root_b = sets_find(parents, b);
    if (root_a < root_b) {
        parents[root_b] = root_a;
    } else {
        parents[root_a] = root_b;
    }
}

/* Points every member straight at its root. Entries that are SV_NONE stay so. */
static inline void sets_flatten(uint32_t *parents, uint32_t count) {
    for (uint32_t member = 0; member < count; member++) {
        if (parents[member] != SV_NONE) {
            parents[member] = parents[parents[member]];
        }
    }
}

#endif
