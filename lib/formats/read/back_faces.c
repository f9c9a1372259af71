/* Finds the front of a back face in a hash table of the polygons so far, keyed by position. */
#include "formats/read/triangulate.h"
#include "geometry/analysis/weld.h"

#include <stdlib.h>

/* Bounds the time whatever the file. A miss, like a false match, only picks other diagonals. */
enum {
    MAX_PROBES = 64
};

typedef struct front_face {
    uint32_t key; /* 0 in a free slot */
    uint32_t first, second;
} front_face;

/* Open addressing, at most half full. Probes run on into spare slots at the end. */
struct sv_front_faces {
    const sv_vec3 *vertices;
    uint64_t size;
    front_face slots[];
};

sv_front_faces *sv_front_faces_create(const sv_vec3 *vertices, uint32_t polygon_count) {
    uint64_t size = 2 * (uint64_t)polygon_count;
    uint64_t bytes = sizeof(sv_front_faces) + (size + MAX_PROBES) * sizeof(front_face);
    sv_front_faces *fronts = bytes <= SIZE_MAX ? calloc(1, bytes) : NULL;
    if (fronts != NULL) {
        fronts->vertices = vertices;
        fronts->size = size;
    }
    return fronts;
}

/* The same in any order of the corners, and never 0. */
static uint32_t key_of(const sv_vec3 *vertices, const uint32_t *corners, uint32_t count) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += weld_hash(vertices[corners[i]]);
    }
    return (uint32_t)(weld_mix(sum) >> 32) | 1U;
}

static bool is_same_position(sv_vec3 a, sv_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The corner at which the polygon has come back along the front's first edge, or SV_NONE. */
static uint32_t find_start(const sv_vec3 *vertices, front_face front, const uint32_t *corners,
                           uint32_t count) {
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        if (is_same_position(vertices[corners[i]], vertices[front.first]) &&
            is_same_position(vertices[corners[before]], vertices[front.second])) {
            return i;
        }
    }
    return SV_NONE;
}

uint32_t sv_front_faces_match(sv_front_faces *fronts, const uint32_t *corners, uint32_t count) {
    uint32_t key = key_of(fronts->vertices, corners, count);
    front_face *slots = fronts->slots + (key * fronts->size >> 32);
    for (int i = 0; i < MAX_PROBES; i++) {
        if (slots[i].key == key) {
            return find_start(fronts->vertices, slots[i], corners, count);
        }
        if (slots[i].key == 0) {
            slots[i] = (front_face){key, corners[0], corners[1]};
            break;
        }
    }
    return SV_NONE;
}

/* The front's corner for one of the back, and the other way round. */
static uint32_t opposite(uint32_t corner, uint32_t start, uint32_t count) {
    return corner <= start ? start - corner : start + count - corner;
}

bool sv_triangulate_back(sv_vec3 *corners, uint32_t count, uint32_t start, sv_triangle *triangles,
                         uint64_t *steps) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = opposite(i, start, count);
        if (i < other) {
            sv_vec3 kept = corners[i];
            corners[i] = corners[other];
            corners[other] = kept;
        }
    }
    if (!sv_triangulate(corners, count, triangles, steps)) {
        return false;
    }
    for (uint32_t i = 0; i + 2 < count; i++) {
        const uint32_t *v = triangles[i].v;
        triangles[i] = (sv_triangle){{opposite(v[0], start, count), opposite(v[2], start, count),
                                      opposite(v[1], start, count)}};
    }
    /* Last first, so that a fan runs the way the polygon does. */
    for (uint32_t low = 0, high = count - 3; low < high; low++, high--) {
        sv_triangle kept = triangles[low];
        triangles[low] = triangles[high];
        triangles[high] = kept;
    }
    return true;
}
