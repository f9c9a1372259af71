/* Double-sided components: those in which every triangle has a twin on the same three vertices.
 * One pass rules out each component whose first triangle has none, so most meshes sort nothing. */
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"

typedef struct face {
    sv_triangle corners; /* ascending */
    uint32_t triangle;
} face;

typedef struct twin_search {
    sv_surface *surface;
    const uint32_t *components;
    bool *doubled; /* by a component's lowest vertex: it may be double-sided */
    face *faces;   /* of those components */
    uint32_t face_count;
} twin_search;

static uint32_t component_of(const twin_search *search, uint32_t triangle) {
    return search->components[search->surface->triangles[triangle].v[0]];
}

static bool has_corner(const sv_triangle *triangle, uint32_t vertex) {
    return triangle->v[0] == vertex || triangle->v[1] == vertex || triangle->v[2] == vertex;
}

/* The sums tell nearly all triangles apart at once. */
static inline bool are_twins(const sv_triangle *a, const sv_triangle *b) {
    return a->v[0] + a->v[1] + a->v[2] == b->v[0] + b->v[1] + b->v[2] && has_corner(a, b->v[0]) &&
           has_corner(a, b->v[1]) && has_corner(a, b->v[2]);
}

/* Marks the components whose first triangle has a twin. `firsts` starts as SV_NONE. */
static bool mark_candidates(twin_search *search, uint32_t *firsts) {
    const sv_surface *surface = search->surface;
    bool any = false;
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        if (surface->ignored[t]) {
            continue;
        }
        uint32_t component = component_of(search, t);
        if (firsts[component] == SV_NONE) {
            firsts[component] = t;
        } else if (are_twins(&surface->triangles[firsts[component]], &surface->triangles[t])) {
            search->doubled[component] = true;
            any = true;
        }
    }
    return any;
}

static void put_in_order(uint32_t *low, uint32_t *high) {
    if (*low > *high) {
        uint32_t lower = *high;
        *high = *low;
        *low = lower;
    }
}

static int by_corners_then_index(const void *left, const void *right) {
    const face *a = left;
    const face *b = right;
    for (int k = 0; k < 3; k++) {
        if (a->corners.v[k] != b->corners.v[k]) {
            return compare_indices(a->corners.v[k], b->corners.v[k]);
        }
    }
    return compare_indices(a->triangle, b->triangle);
}

static void sort_candidate_faces(twin_search *search) {
    const sv_surface *surface = search->surface;
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        if (!surface->ignored[t] && search->doubled[component_of(search, t)]) {
            sv_triangle corners = surface->triangles[t];
            put_in_order(&corners.v[0], &corners.v[1]);
            put_in_order(&corners.v[1], &corners.v[2]);
            put_in_order(&corners.v[0], &corners.v[1]);
            search->faces[search->face_count++] = (face){corners, t};
        }
    }
    qsort(search->faces, search->face_count, sizeof *search->faces, by_corners_then_index);
}

static bool follows_its_twin(const twin_search *search, uint32_t i) {
    return i > 0 && i < search->face_count &&
           are_twins(&search->faces[i - 1].corners, &search->faces[i].corners);
}

/* Returns how many it ignored. */
static uint32_t ignore_later_twins(twin_search *search) {
    for (uint32_t i = 0; i < search->face_count; i++) {
        if (!follows_its_twin(search, i) && !follows_its_twin(search, i + 1)) {
            search->doubled[component_of(search, search->faces[i].triangle)] = false;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->face_count; i++) {
        uint32_t triangle = search->faces[i].triangle;
        if (follows_its_twin(search, i) && search->doubled[component_of(search, triangle)]) {
            search->surface->ignored[triangle] = true;
            count++;
        }
    }
    return count;
}

static bool list_duplicates(const sv_surface *surface, uint32_t count, sv_mesh_analysis *analysis) {
    if (count == 0) {
        return true;
    }
    analysis->duplicates = array_of_zeros(count, sizeof *analysis->duplicates);
    if (analysis->duplicates == NULL) {
        return false;
    }
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        if (surface->ignored[t] && !is_degenerate(surface->triangles[t])) {
            analysis->duplicates[analysis->topology.duplicate_triangles++] = t;
        }
    }
    return true;
}

static bool drop_candidates_twins(twin_search *search, sv_mesh_analysis *analysis) {
    search->faces = array_of_zeros(search->surface->triangle_count, sizeof *search->faces);
    if (search->faces == NULL) {
        return false;
    }
    sort_candidate_faces(search);
    uint32_t count = ignore_later_twins(search);
    free(search->faces);
    return list_duplicates(search->surface, count, analysis);
}

bool sv_topology_drop_twins(sv_surface *surface, const uint32_t *components,
                            sv_mesh_analysis *analysis) {
    twin_search search = {.surface = surface,
                          .components = components,
                          .doubled = array_of_zeros(surface->vertex_count, sizeof(bool))};
    uint32_t *firsts = array_of_none(surface->vertex_count);
    bool done = search.doubled != NULL && firsts != NULL;
    if (done && mark_candidates(&search, firsts)) {
        done = drop_candidates_twins(&search, analysis);
    }
    free(firsts);
    free(search.doubled);
    return done;
}
