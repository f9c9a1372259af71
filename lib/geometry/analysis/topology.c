/* The topology of a welded mesh, in linear time for all but double-sided meshes:
 *
 * 1. Degenerate triangles are left out, and disjoint sets join the others into components.
 * 2. A double-sided component keeps one triangle of each pair of twins.
 * 3. Half-edges are matched with their partners, and those without one are the boundary.
 *
 * boundary_loops.c then puts the boundary's edges in order. */
#include "geometry/analysis/topology.h"

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/memory_hints.h"
#include "geometry/base/sets.h"

static sv_triangle *weld_triangles(const sv_mesh_data *data, const uint32_t *groups) {
    sv_triangle *welded = array_of_zeros(data->triangle_count, sizeof *welded);
    for (uint32_t t = 0; welded != NULL && t < data->triangle_count; t++) {
        welded[t] = weld_triangle(groups, data->triangles[t]);
    }
    return welded;
}

static inline uint32_t root_or_self(uint32_t *components, uint32_t vertex) {
    return components[vertex] == SV_NONE ? vertex : sets_find(components, vertex);
}

/* Joins the corners' sets, and returns the root. Most triangles only add a vertex, if that, to the
 * set of the one before, whose root is `latest`. */
static uint32_t join_corners(uint32_t *components, sv_triangle triangle, uint32_t latest) {
    const uint32_t *v = triangle.v;
    uint32_t a = components[v[0]];
    uint32_t b = components[v[1]];
    uint32_t c = components[v[2]];
    bool are_new_or_latest = ((a == latest) | (a == SV_NONE)) & ((b == latest) | (b == SV_NONE)) &
                             ((c == latest) | (c == SV_NONE));
    uint32_t root = latest;
    if (!are_new_or_latest || (a & b & c) == SV_NONE ||
        lower_of(v[0], lower_of(v[1], v[2])) < latest) {
        a = root_or_self(components, v[0]);
        b = root_or_self(components, v[1]);
        c = root_or_self(components, v[2]);
        root = lower_of(a, lower_of(b, c));
        components[a] = components[b] = components[c] = root;
    }
    components[v[0]] = components[v[1]] = components[v[2]] = root;
    return root;
}

/* Ignores the degenerate triangles, and joins the corners of the others. `components` starts as
 * SV_NONE, and stays so for a vertex of no triangle that counts. */
static bool find_components(const sv_surface *surface, uint32_t *components, sv_topology *counts) {
    const sv_triangle *triangles = surface->triangles;
    uint32_t triangle_count = surface->triangle_count;
    uint32_t latest = SV_NONE;
    for (uint32_t t = 0; t < triangle_count && job_tick(surface->job, t); t++) {
        if (t + PREFETCH_TRIANGLES < triangle_count) {
            prefetch_by_corner(components, triangles[t + PREFETCH_TRIANGLES]);
        }
        if (is_degenerate(triangles[t])) {
            surface->ignored[t] = true;
            counts->degenerate_triangles++;
        } else {
            latest = join_corners(components, triangles[t], latest);
        }
    }
    sets_flatten(components, surface->vertex_count);
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        counts->vertices += components[v] != SV_NONE;
        counts->components += components[v] == v;
    }
    return job_continues(surface->job);
}

/* Double-sided components: those in which every triangle has a twin on the same three vertices.
 * One pass rules out each component whose first triangle has none, so most meshes sort nothing. */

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
    for (uint32_t t = 0; t < surface->triangle_count && job_tick(surface->job, t); t++) {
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
    return any && job_continues(surface->job);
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

static bool sort_candidate_faces(twin_search *search) {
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
    return sv_job_sort(surface->job, search->faces, search->face_count, sizeof *search->faces,
                       by_corners_then_index);
}

static bool follows_its_twin(const twin_search *search, uint32_t i) {
    return i > 0 && i < search->face_count &&
           are_twins(&search->faces[i - 1].corners, &search->faces[i].corners);
}

/* Returns how many it ignored, which means nothing once the job is cancelled. */
static uint32_t ignore_later_twins(twin_search *search) {
    sv_job *job = search->surface->job;
    for (uint32_t i = 0; i < search->face_count && job_tick(job, i); i++) {
        if (!follows_its_twin(search, i) && !follows_its_twin(search, i + 1)) {
            search->doubled[component_of(search, search->faces[i].triangle)] = false;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->face_count && job_tick(job, i); i++) {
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
    bool sorted = sort_candidate_faces(search);
    uint32_t count = sorted ? ignore_later_twins(search) : 0;
    free(search->faces);
    return job_continues(search->surface->job) && list_duplicates(search->surface, count, analysis);
}

/* Lists and ignores the later twins in double-sided components. `components` has each vertex's
 * lowest connected vertex. */
static bool topology_drop_twins(sv_surface *surface, const uint32_t *components,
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
    return done && job_continues(surface->job);
}

/* Matching half-edges in linear time. A counting sort puts them in buckets by their lower vertex,
 * and within a bucket a table by higher vertex finds partners, so valence does not matter.
 *
 * A bucket holds all that matching needs, so nothing is looked up in the triangles. It does not say
 * which half-edge an entry is: the few on the boundary are found by dealing them out again. */

/* An entry is a half-edge's higher vertex, above one of these. */
enum {
    UNPAIRED = 0, /* replaces the direction once the half-edge is known to be on the boundary */
    UPWARD = 1,
    DOWNWARD = 2,
    DIRECTION_MASK = 3,
    DIRECTION_BITS = 2,
};

_Static_assert(SV_MAX_VERTICES <= UINT32_MAX >> DIRECTION_BITS, "an entry must hold a vertex");

typedef struct buckets {
    uint32_t *cursors; /* for each vertex, a place in `entries` */
    uint32_t *entries; /* of the triangles that count */
    uint32_t *seen;    /* for each higher vertex: the latest lower one, above its directions */
    bool *is_open;     /* for each vertex: its bucket has an unpaired entry */
} buckets;

/* A triangle has two half-edges in the bucket of its lowest corner, and one in that of the middle.
 */
typedef struct ranked_corners {
    uint32_t low, middle, high;
} ranked_corners;

static inline ranked_corners rank_corners(sv_triangle triangle) {
    const uint32_t *v = triangle.v;
    uint32_t low = lower_of(v[0], lower_of(v[1], v[2]));
    uint32_t high = higher_of(v[0], higher_of(v[1], v[2]));
    return (ranked_corners){low, v[0] ^ v[1] ^ v[2] ^ low ^ high, high};
}

static inline void deal(buckets sorted, sv_triangle triangle) {
    const uint32_t *v = triangle.v;
    ranked_corners corners = rank_corners(triangle);
    /* The winding goes low, middle, high if just one of its steps is down, and else the other way.
     */
    uint32_t steps_down = (uint32_t)(v[0] > v[1]) + (v[1] > v[2]) + (v[2] > v[0]);
    uint32_t short_way = UPWARD + (steps_down - 1);
    uint32_t long_way = short_way ^ DIRECTION_MASK;
    uint32_t at_low = sorted.cursors[corners.low];
    uint32_t at_middle = sorted.cursors[corners.middle];
    sorted.cursors[corners.low] = at_low + 2;
    sorted.cursors[corners.middle] = at_middle + 1;
    sorted.entries[at_low] = corners.middle << DIRECTION_BITS | short_way;
    sorted.entries[at_low + 1] = corners.high << DIRECTION_BITS | long_way;
    sorted.entries[at_middle] = corners.high << DIRECTION_BITS | short_way;
}

/* Leaves each cursor at its bucket's end. The structs come as copies, which the compiler can keep
 * in registers across stores to the arrays. */
static bool fill_buckets(sv_surface surface, buckets sorted) {
    for (uint32_t t = 0; t < surface.triangle_count; t++) {
        if (!surface.ignored[t]) {
            ranked_corners corners = rank_corners(surface.triangles[t]);
            sorted.cursors[corners.low] += 2;
            sorted.cursors[corners.middle]++;
        }
    }
    if (!job_advance(surface.job, surface.triangle_count)) {
        return false;
    }
    sizes_to_starts(sorted.cursors, surface.vertex_count);
    for (uint32_t t = 0; t < surface.triangle_count && job_tick(surface.job, t); t++) {
        if (t + PREFETCH_TRIANGLES < surface.triangle_count) {
            prefetch_by_corner(sorted.cursors, surface.triangles[t + PREFETCH_TRIANGLES]);
        }
        if (!surface.ignored[t]) {
            deal(sorted, surface.triangles[t]);
        }
    }
    return job_continues(surface.job);
}

/* Whether each edge is used just once in each direction, as nearly all are. It has no branch that
 * depends on the mesh. Buckets must come in ascending order. */
static bool is_all_pairs(const uint32_t *bucket, uint32_t size, uint32_t lower, uint32_t *seen) {
    uint32_t unseen = lower << DIRECTION_BITS;
    uint32_t repeats = 0;
    uint32_t seconds = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *edge = &seen[bucket[i] >> DIRECTION_BITS];
        uint32_t before = *edge > unseen ? *edge : unseen;
        uint32_t direction = bucket[i] & DIRECTION_MASK;
        repeats |= before & direction;
        seconds += before != unseen;
        *edge = before | direction;
    }
    return repeats == 0 && 2 * seconds == size;
}

/* Counts the edges of any bucket, and marks its unpaired entries. It borrows `seen` for each edge's
 * uses, up to three, above their directions. */
static void count_edges(uint32_t *bucket, uint32_t size, uint32_t *seen, sv_topology *counts) {
    for (uint32_t i = 0; i < size; i++) {
        seen[bucket[i] >> DIRECTION_BITS] = 0;
    }
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *edge = &seen[bucket[i] >> DIRECTION_BITS];
        uint32_t uses = lower_of((*edge >> DIRECTION_BITS) + 1, 3);
        *edge = uses << DIRECTION_BITS | ((*edge | bucket[i]) & DIRECTION_MASK);
    }
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *edge = &seen[bucket[i] >> DIRECTION_BITS];
        uint32_t uses = *edge >> DIRECTION_BITS;
        counts->edges += uses > 0;
        counts->boundary_edges += uses == 1;
        counts->inconsistent_edges += uses == 2 && (*edge & DIRECTION_MASK) != (UPWARD | DOWNWARD);
        counts->non_manifold_edges += uses == 3;
        if (uses == 1) {
            bucket[i] = UNPAIRED;
        }
        *edge = 0;
    }
}

/* Moves each cursor back to its bucket's start. */
static sv_topology match_buckets(buckets sorted, uint32_t vertex_count, sv_topology counts) {
    uint32_t begin = 0;
    for (uint32_t lower = 0; lower < vertex_count; lower++) {
        uint32_t *bucket = &sorted.entries[begin];
        uint32_t size = sorted.cursors[lower] - begin;
        if (is_all_pairs(bucket, size, lower, sorted.seen)) {
            counts.edges += size / 2;
        } else {
            uint32_t boundary_edges = counts.boundary_edges;
            count_edges(bucket, size, sorted.seen, &counts);
            sorted.is_open[lower] = counts.boundary_edges > boundary_edges;
        }
        sorted.cursors[lower] = begin;
        begin += size;
    }
    return counts;
}

static inline bool take_unpaired(buckets sorted, uint32_t lower) {
    return sorted.is_open[lower] && sorted.entries[sorted.cursors[lower]++] == UNPAIRED;
}

/* Takes the entries back in the order of `deal`. */
static void list_boundary(sv_surface surface, buckets sorted) {
    uint32_t found = 0;
    for (uint32_t t = 0; found < surface.boundary_count; t++) {
        const uint32_t *v = surface.triangles[t].v;
        bool may_be_open = sorted.is_open[v[0]] || sorted.is_open[v[1]] || sorted.is_open[v[2]];
        if (!may_be_open || surface.ignored[t]) {
            continue;
        }
        ranked_corners corners = rank_corners(surface.triangles[t]);
        bool facing_high = take_unpaired(sorted, corners.low);
        bool facing_middle = take_unpaired(sorted, corners.low);
        bool facing_low = take_unpaired(sorted, corners.middle);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t opposite = v[(k + 2) % 3];
            if ((facing_high && opposite == corners.high) ||
                (facing_middle && opposite == corners.middle) ||
                (facing_low && opposite == corners.low)) {
                surface.boundary[found++] = 3 * t + k;
            }
        }
    }
}

static bool find_boundary(sv_surface *surface, buckets sorted, sv_topology *counts) {
    sv_prefer_huge_pages(sorted.entries, sizeof *sorted.entries * 3 * surface->triangle_count);
    if (!fill_buckets(*surface, sorted)) {
        return false;
    }
    *counts = match_buckets(sorted, surface->vertex_count, *counts);
    surface->boundary = array_of_zeros(counts->boundary_edges, sizeof *surface->boundary);
    if (surface->boundary == NULL || !job_advance(surface->job, surface->triangle_count)) {
        return false;
    }
    surface->boundary_count = counts->boundary_edges;
    list_boundary(*surface, sorted);
    return job_advance(surface->job, surface->triangle_count);
}

/* Fills `boundary`, and counts the edges of each kind. */
static bool topology_match_edges(sv_surface *surface, sv_topology *counts) {
    buckets sorted = {.cursors = array_of_zeros(surface->vertex_count, sizeof(uint32_t)),
                      .entries = array_of_zeros(surface->triangle_count, 3 * sizeof(uint32_t)),
                      .seen = array_of_zeros(surface->vertex_count, sizeof(uint32_t)),
                      .is_open = array_of_zeros(surface->vertex_count, sizeof(bool))};
    bool done = sorted.cursors != NULL && sorted.entries != NULL && sorted.seen != NULL &&
                sorted.is_open != NULL && find_boundary(surface, sorted, counts);
    free(sorted.cursors);
    free(sorted.entries);
    free(sorted.seen);
    free(sorted.is_open);
    return done;
}

static bool choose_triangles(sv_surface *surface, sv_mesh_analysis *analysis) {
    surface->ignored = array_of_zeros(surface->triangle_count, sizeof *surface->ignored);
    uint32_t *components = array_of_none(surface->vertex_count);
    bool done = surface->ignored != NULL && components != NULL &&
                find_components(surface, components, &analysis->topology) &&
                topology_drop_twins(surface, components, analysis);
    free(components);
    return done;
}

bool sv_topology_analyze(const sv_mesh_data *data, sv_job *job, sv_mesh_analysis *analysis) {
    sv_triangle *welded = analysis->groups != NULL ? weld_triangles(data, analysis->groups) : NULL;
    if (analysis->groups != NULL && welded == NULL) {
        return false;
    }
    sv_surface surface = {.triangles = welded != NULL ? welded : data->triangles,
                          .vertex_count = data->vertex_count,
                          .triangle_count = data->triangle_count,
                          .job = job};
    sv_topology *counts = &analysis->topology;
    bool done = choose_triangles(&surface, analysis) && topology_match_edges(&surface, counts) &&
                sv_boundary_link(&surface);
    free(surface.ignored);
    done = done && sv_boundary_trace(&surface, analysis);
    free(surface.boundary);
    free(surface.links);
    free(welded);

    counts->triangles =
        data->triangle_count - counts->degenerate_triangles - counts->duplicate_triangles;
    counts->euler = (int32_t)((int64_t)counts->vertices - counts->edges + counts->triangles);
    return done;
}
