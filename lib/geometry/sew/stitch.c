/* Stitches by arc length: a merge of the two sides' stations, in order of their share of the
 * side's length. Each vertex is also paired with the other side's nearest. */
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/growing_array.h"
#include "geometry/base/job.h"
#include "geometry/sew/seam_path.h"

#include <math.h>

enum {
    STEPS_PER_EDGE = 16 /* about how many steps of a job stitching takes */
};

/* The nodes of a path that have one s: a vertex, or the two ends where lists meet. */
typedef struct station {
    const sv_path *path;
    size_t first, last;
} station;

typedef struct stitcher {
    sv_array stitches;
    size_t max_stitches;
    sv_job *job;
    sv_status status;
} stitcher;

static double s_at(const sv_path *path, size_t node) {
    return path->nodes[node].seam_s;
}

static station station_at(const sv_path *path, size_t first) {
    size_t last = first;
    while (last + 1 < path->count && s_at(path, last + 1) == s_at(path, first)) {
        last++;
    }
    return (station){path, first, last};
}

static bool is_final(station at) {
    return at.last + 1 == at.path->count;
}

static double shortest_edge_beside(station at) {
    double s = s_at(at.path, at.first);
    double before = at.first > 0 ? s - s_at(at.path, at.first - 1) : 1;
    double after = is_final(at) ? 1 : s_at(at.path, at.last + 1) - s;
    return fmin(before, after);
}

static bool share_a_stitch(station a, station b) {
    double reach = fmin(shortest_edge_beside(a), shortest_edge_beside(b)) / 4;
    return fabs(s_at(a.path, a.first) - s_at(b.path, b.first)) <=
           reach - sv_paths_tie(a.path, b.path, reach);
}

static void add_stitch(stitcher *work, sv_anchor a, sv_anchor b) {
    if (work->status != SV_OK) {
        return;
    }
    sv_stitch stitch = {a, b};
    if (work->stitches.count == work->max_stitches) {
        work->status = SV_TOO_LARGE;
    } else if (!job_advance(work->job, 1)) {
        work->status = SV_CANCELLED;
    } else if (!array_push(&work->stitches, &stitch, sizeof stitch)) {
        work->status = SV_OUT_OF_MEMORY;
    }
}

/* A chain from the two ends that arrive to the two that leave, so that all of them merge. */
static void stitch_together(stitcher *work, station a, station b) {
    for (size_t i = a.first; i <= a.last; i++) {
        add_stitch(work, a.path->nodes[i].anchor, b.path->nodes[b.first].anchor);
    }
    for (size_t j = b.first + 1; j <= b.last; j++) {
        add_stitch(work, a.path->nodes[a.last].anchor, b.path->nodes[j].anchor);
    }
}

/* Stitches a station to the edge that leads to the other side's next one. */
static void stitch_across(stitcher *work, station from, station ahead, bool from_a) {
    sv_anchor across = sv_path_anchor_before(ahead.path, ahead.first, s_at(from.path, from.first));
    for (size_t i = from.first; i <= from.last; i++) {
        sv_anchor own = from.path->nodes[i].anchor;
        add_stitch(work, from_a ? own : across, from_a ? across : own);
    }
}

sv_status sv_paths_stitch(const sv_path paths[2], size_t max_stitches, sv_job *job,
                          sv_stitching *stitching, sv_error *error) {
    stitcher work = {.max_stitches = max_stitches, .job = job};
    station a = station_at(&paths[0], 0);
    station b = station_at(&paths[1], 0);
    stitch_together(&work, a, b);
    /* Both sides end at s = 1, where they share a stitch, so neither runs out first. */
    while (!is_final(a) && work.status == SV_OK) {
        a = station_at(a.path, a.last + 1);
        b = station_at(b.path, b.last + 1);
        while (!share_a_stitch(a, b)) {
            bool a_is_first = s_at(a.path, a.first) < s_at(b.path, b.first);
            station *first = a_is_first ? &a : &b;
            stitch_across(&work, *first, a_is_first ? b : a, a_is_first);
            *first = station_at(first->path, first->last + 1);
        }
        stitch_together(&work, a, b);
    }
    stitching->stitches = work.stitches.items;
    stitching->stitch_count = work.stitches.count;
    if (work.status == SV_TOO_LARGE) {
        return SV_FAIL(error, SV_TOO_LARGE, "the seam has more than %zu stitches", max_stitches);
    }
    return work.status == SV_OK ? SV_OK : job_fail(job, error);
}

/* Aligning the jumps between lists, for a bridge. It walks the stations as stitching does. */

typedef struct aligner {
    sv_array nodes[2]; /* of sv_path_node: the paths with their new nodes */
    sv_array *stops;
} aligner;

static bool has_jump(station at) {
    for (size_t i = at.first + 1; i <= at.last; i++) {
        if (at.path->nodes[i].edge == SV_NONE) {
            return true;
        }
    }
    return false;
}

static bool copy_nodes(sv_array *copies, const sv_path_node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!array_push(copies, &nodes[i], sizeof *nodes)) {
            return false;
        }
    }
    return true;
}

/* Appends nodes that face each other, between two stops if they hold a jump. */
static bool add_facing(aligner *work, const sv_path_node *nodes[2], const size_t counts[2],
                       bool jumps) {
    sv_path_stop around[2];
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        around[0].nodes[side] = work->nodes[side].count;
        ok = copy_nodes(&work->nodes[side], nodes[side], counts[side]);
        around[1].nodes[side] = work->nodes[side].count - 1;
    }
    for (int i = 0; ok && jumps && i < 2; i++) {
        ok = array_push(work->stops, &around[i], sizeof *around);
    }
    return ok;
}

static bool align_together(aligner *work, const station at[2]) {
    const sv_path_node *nodes[2];
    size_t counts[2];
    for (int side = 0; side < 2; side++) {
        nodes[side] = &at[side].path->nodes[at[side].first];
        counts[side] = at[side].last - at[side].first + 1;
    }
    return add_facing(work, nodes, counts, has_jump(at[0]) || has_jump(at[1]));
}

/* For the station of side `own`, which faces the edge that leads to the other side's. */
static bool align_across(aligner *work, const station at[2], int own) {
    station ahead = at[1 - own];
    sv_path_node across = ahead.path->nodes[ahead.first];
    across.seam_s = s_at(at[own].path, at[own].first);
    across.anchor = sv_path_anchor_before(ahead.path, ahead.first, across.seam_s);
    bool jumps = has_jump(at[own]);
    const sv_path_node *nodes[2];
    size_t counts[2];
    nodes[own] = &at[own].path->nodes[at[own].first];
    counts[own] = at[own].last - at[own].first + 1;
    nodes[1 - own] = &across;
    counts[1 - own] = jumps ? 1 : 0;
    return add_facing(work, nodes, counts, jumps);
}

sv_status sv_paths_align_jumps(sv_path paths[2], sv_job *job, sv_array *stops, sv_error *error) {
    aligner work = {.stops = stops};
    station at[2] = {station_at(&paths[0], 0), station_at(&paths[1], 0)};
    bool ok = align_together(&work, at);
    while (ok && !is_final(at[0])) {
        at[0] = station_at(&paths[0], at[0].last + 1);
        at[1] = station_at(&paths[1], at[1].last + 1);
        while (ok && !share_a_stitch(at[0], at[1])) {
            int first = s_at(&paths[0], at[0].first) < s_at(&paths[1], at[1].first) ? 0 : 1;
            ok = align_across(&work, at, first) && job_advance(job, 1);
            at[first] = station_at(&paths[first], at[first].last + 1);
        }
        ok = ok && align_together(&work, at) && job_advance(job, 1);
    }
    sv_path_stop end;
    for (int side = 0; side < 2; side++) {
        free(paths[side].nodes);
        paths[side].nodes = work.nodes[side].items;
        paths[side].count = work.nodes[side].count;
        end.nodes[side] = paths[side].count - 1;
    }
    return ok && array_push(stops, &end, sizeof end) ? SV_OK : job_fail(job, error);
}

/* Whether a piece that starts at one station is sewn to some of a piece that ends at another. */
static bool starts_before(station start, station end) {
    return s_at(start.path, start.first) < s_at(end.path, end.first) && !share_a_stitch(start, end);
}

/* Two pieces that are sewn to each other must run opposite ways round their fronts. */
bool sv_paths_are_twisted(const sv_path paths[2]) {
    station a = station_at(&paths[0], 0);
    station b = station_at(&paths[1], 0);
    while (!is_final(a) && !is_final(b)) {
        station next_a = station_at(a.path, a.last + 1);
        station next_b = station_at(b.path, b.last + 1);
        if (a.path->nodes[next_a.first].with_winding == b.path->nodes[next_b.first].with_winding &&
            starts_before(a, next_b) && starts_before(b, next_a)) {
            return true;
        }
        if (s_at(a.path, next_a.first) <= s_at(b.path, next_b.first)) {
            a = next_a;
        } else {
            b = next_b;
        }
    }
    return false;
}

/* Pairs of vertices, for solvers that only join particles. */

typedef struct side_vertex {
    uint64_t key; /* its panel and index */
    double s;
    uint32_t lowest; /* the position of the lowest key at this s */
} side_vertex;

typedef struct side_vertices {
    const sv_path *path;
    side_vertex *items;
    uint32_t count;
} side_vertices;

typedef struct match {
    uint64_t keys[2];
    uint32_t positions[2];
} match;

static side_vertices list_vertices(const sv_path *path) {
    side_vertices side = {path, array_of_zeros(path->count, sizeof(side_vertex)), 0};
    for (size_t i = 0; side.items != NULL && i < path->count; i++) {
        const sv_anchor *anchor = &path->nodes[i].anchor;
        if (anchor->edge == SV_NONE) {
            uint64_t key = (uint64_t)anchor->panel << 32 | anchor->v1;
            side.items[side.count] = (side_vertex){key, s_at(path, i), side.count};
            side.count++;
        }
    }
    for (uint32_t first = 0, end = 0; first < side.count; first = end) {
        uint32_t lowest = first;
        for (end = first; end < side.count && side.items[end].s == side.items[first].s; end++) {
            lowest = side.items[end].key < side.items[lowest].key ? end : lowest;
        }
        for (uint32_t i = first; i < end; i++) {
            side.items[i].lowest = lowest;
        }
    }
    return side;
}

/* `next` is the first vertex that is not before `s`, or the last. */
static uint32_t nearest(side_vertices side, uint32_t next, const sv_path *from, double s) {
    uint32_t after = side.items[next].lowest;
    uint32_t before = side.items[next > 0 ? next - 1 : 0].lowest;
    double to_after = fabs(side.items[after].s - s);
    double to_before = fabs(s - side.items[before].s);
    if (fabs(to_after - to_before) <= sv_paths_tie(side.path, from, to_before)) {
        return side.items[after].key < side.items[before].key ? after : before;
    }
    return to_after < to_before ? after : before;
}

static void match_side(const side_vertices sides[2], int own, match *matches) {
    side_vertices other = sides[1 - own];
    uint32_t next = 0;
    for (uint32_t i = 0; i < sides[own].count; i++) {
        const side_vertex *vertex = &sides[own].items[i];
        while (next + 1 < other.count && other.items[next].s < vertex->s) {
            next++;
        }
        uint32_t found = nearest(other, next, sides[own].path, vertex->s);
        matches[i].keys[own] = vertex->key;
        matches[i].positions[own] = i;
        matches[i].keys[1 - own] = other.items[found].key;
        matches[i].positions[1 - own] = found;
    }
}

static int compare_positions(const void *left, const void *right) {
    const match *a = left;
    const match *b = right;
    int order = compare_indices(a->positions[0], b->positions[0]);
    return order != 0 ? order : compare_indices(a->positions[1], b->positions[1]);
}

static int compare_vertices(const match *a, const match *b) {
    int order = compare_keys(a->keys[0], b->keys[0]);
    return order != 0 ? order : compare_keys(a->keys[1], b->keys[1]);
}

static int compare_vertices_then_positions(const void *left, const void *right) {
    int order = compare_vertices(left, right);
    return order != 0 ? order : compare_positions(left, right);
}

/* By vertex and not by position, because a closed loop ends on the vertex that it starts on.
 * Returns how many are left, or 0 when cancelled. */
static size_t remove_repeats(match *matches, size_t count, sv_job *job) {
    if (!sv_job_sort(job, matches, count, sizeof *matches, compare_vertices_then_positions)) {
        return 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare_vertices(&matches[kept - 1], &matches[i]) != 0) {
            matches[kept++] = matches[i];
        }
    }
    return sv_job_sort(job, matches, kept, sizeof *matches, compare_positions) ? kept : 0;
}

static sv_particle particle_of(uint64_t key) {
    return (sv_particle){(uint32_t)(key >> 32), (uint32_t)key};
}

static bool pair_vertices(const side_vertices sides[2], sv_job *job, sv_stitching *stitching) {
    if (sides[0].count == 0 || sides[1].count == 0) {
        return true;
    }
    size_t count = (size_t)sides[0].count + sides[1].count;
    match *matches = array_of_zeros(count, sizeof *matches);
    stitching->pairs = array_of_zeros(count, sizeof *stitching->pairs);
    bool allocated = matches != NULL && stitching->pairs != NULL;
    if (allocated && job_advance(job, count)) {
        match_side(sides, 0, matches);
        match_side(sides, 1, matches + sides[0].count);
        stitching->pair_count = remove_repeats(matches, count, job);
        for (size_t i = 0; i < stitching->pair_count; i++) {
            stitching->pairs[i].a = particle_of(matches[i].keys[0]);
            stitching->pairs[i].b = particle_of(matches[i].keys[1]);
        }
    }
    free(matches);
    return allocated && job_continues(job);
}

static sv_status paths_pair(const sv_path paths[2], sv_job *job, sv_stitching *stitching,
                            sv_error *error) {
    side_vertices sides[2] = {list_vertices(&paths[0]), list_vertices(&paths[1])};
    bool paired =
        sides[0].items != NULL && sides[1].items != NULL && pair_vertices(sides, job, stitching);
    free(sides[0].items);
    free(sides[1].items);
    return paired ? SV_OK : job_fail(job, error);
}

static uint64_t edges_of(sv_seam_side side) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < side.list_count; i++) {
        /* A trimmed edge at either end may be too short to count. */
        count += side.lists[i].run.count > 2 ? side.lists[i].run.count - 2 : 0;
    }
    return count;
}

static sv_status describe(const sv_path paths[2], const sv_seam *seam, size_t max_stitches,
                          sv_job *job, sv_stitching *stitching, sv_error *error) {
    double shorter = fmin(paths[0].length, paths[1].length);
    double excess = fabs(paths[0].length - paths[1].length) / shorter;
    stitching->length_a = paths[0].length;
    stitching->length_b = paths[1].length;
    stitching->length_mismatch =
        excess > seam->length_tolerance + sv_paths_tie(&paths[0], &paths[1], 1);
    stitching->twisted = sv_paths_are_twisted(paths);
    sv_status status = sv_paths_stitch(paths, max_stitches, job, stitching, error);
    return status == SV_OK ? paths_pair(paths, job, stitching, error) : status;
}

sv_status sv_seam_stitch_with_options(const sv_garment *garment, uint32_t seam,
                                      const sv_seam_options *options, size_t max_stitches,
                                      sv_job *job, sv_stitching *stitching, sv_error *error) {
    *stitching = (sv_stitching){0};
    sv_status status = sv_garment_check_seam(garment, seam, options, error);
    if (status != SV_OK) {
        return status;
    }
    const sv_seam *own = &garment->seams[seam];
    if (edges_of(own->a) > max_stitches || edges_of(own->b) > max_stitches) {
        return SV_FAIL(error, SV_TOO_LARGE, "the seam has more than %zu stitches", max_stitches);
    }
    job_start(job);
    uint64_t steps = STEPS_PER_EDGE * (edges_of(own->a) + edges_of(own->b));
    if (!job_begin_stage(job, SV_PHASE_STITCHING, 1, steps)) {
        return job_fail(job, error);
    }
    sv_path paths[2];
    status = sv_garment_trace_seam(garment, seam, options, job, paths, error);
    if (status == SV_OK) {
        status = describe(paths, own, max_stitches, job, stitching, error);
    }
    sv_paths_free(paths);
    if (status != SV_OK) {
        sv_stitching_free(stitching);
    }
    return status;
}

sv_status sv_seam_stitch_with_job(const sv_panel *panels, uint32_t panel_count, const sv_seam *seam,
                                  size_t max_stitches, sv_job *job, sv_stitching *stitching,
                                  sv_error *error) {
    sv_garment garment = {panels, NULL, panel_count, seam, 1};
    return sv_seam_stitch_with_options(&garment, 0, NULL, max_stitches, job, stitching, error);
}

sv_status sv_seam_stitch(const sv_panel *panels, uint32_t panel_count, const sv_seam *seam,
                         size_t max_stitches, sv_stitching *stitching, sv_error *error) {
    return sv_seam_stitch_with_job(panels, panel_count, seam, max_stitches, NULL, stitching, error);
}

void sv_stitching_free(sv_stitching *stitching) {
    free(stitching->stitches);
    free(stitching->pairs);
    *stitching = (sv_stitching){0};
}
