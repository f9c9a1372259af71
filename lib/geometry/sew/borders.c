#include "geometry/sew/borders.h"

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/seam_path.h"

/* The place at which the turn that holds `place` starts. */
static double turn_start(const sv_border *border, double place) {
    return border->closed ? floor(place / border->edge_count) * border->edge_count : 0;
}

uint32_t sv_border_edge_at(const sv_border *border, double place) {
    double offset = place - turn_start(border, place);
    bool exists = offset >= 0 && offset < border->edge_count;
    return exists ? border->first_edge + (uint32_t)offset : SV_NONE;
}

static double length_to(const sv_borders *borders, const sv_border *border, double place) {
    double turn = turn_start(border, place);
    double offset = fmax(0, fmin(floor(place - turn), border->edge_count - 1));
    const sv_border_edge *edge = &borders->edges[border->first_edge + (uint32_t)offset];
    return turn / border->edge_count * border->length + edge->start +
           (place - turn - offset) * edge->length;
}

double sv_border_length(const sv_borders *borders, const sv_border *border, double from,
                        double to) {
    return fabs(length_to(borders, border, to) - length_to(borders, border, from));
}

/* How many sewn stretches start at or before a place of the first turn. */
static size_t count_starts(const sv_border *border, double place) {
    const sv_stretch *sewn = border->sewn.items;
    size_t low = 0;
    for (size_t high = border->sewn.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sewn[middle].from <= place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

sv_stretch sv_border_stretch_at(const sv_border *border, double place) {
    const sv_stretch *sewn = border->sewn.items;
    size_t count = border->sewn.count;
    double turn = turn_start(border, place);
    size_t next = count_starts(border, place - turn);
    sv_stretch found = {0, border->edge_count, false, SV_NONE};
    if (border->closed) {
        found.from = count > 0 ? sewn[count - 1].to - border->edge_count : -INFINITY;
        found.to = count > 0 ? sewn[0].from + border->edge_count : INFINITY;
    }
    if (next > 0 && place - turn < sewn[next - 1].to) {
        found = sewn[next - 1];
    } else {
        found.from = next > 0 ? sewn[next - 1].to : found.from;
        found.to = next < count ? sewn[next].from : found.to;
    }
    found.from += turn;
    found.to += turn;
    return found;
}

/* Splits a stretch where it passes the border's start. Returns how many pieces that gives. */
static int split_at_start(const sv_border *border, sv_stretch stretch, sv_stretch pieces[2]) {
    double turn = turn_start(border, stretch.from);
    pieces[0] = pieces[1] = stretch;
    pieces[0].from = stretch.from - turn;
    pieces[0].to = fmin(stretch.to - turn, border->edge_count);
    pieces[1].from = 0;
    pieces[1].to = stretch.to - turn - border->edge_count;
    return pieces[1].to > 0 ? 2 : 1;
}

bool sv_border_mark_sewn(sv_border *border, sv_stretch stretch) {
    sv_stretch pieces[2];
    for (int i = 0, count = split_at_start(border, stretch, pieces); i < count; i++) {
        size_t at = count_starts(border, pieces[i].from);
        if (!array_push(&border->sewn, &pieces[i], sizeof stretch)) {
            return false;
        }
        sv_stretch *sewn = border->sewn.items;
        memmove(&sewn[at + 1], &sewn[at], (border->sewn.count - 1 - at) * sizeof stretch);
        sewn[at] = pieces[i];
    }
    return true;
}

sv_seam_list sv_border_list(const sv_borders *borders, const sv_border *border,
                            sv_stretch stretch) {
    const sv_loop *loop = &borders->panels[border->panel].mesh->analysis.loops[border->loop];
    double first = floor(stretch.from + SV_SAME_PLACE);
    double last = ceil(stretch.to - SV_SAME_PLACE) - 1;
    sv_edge_list run = {
        .loop = border->loop,
        .first_edge = loop->first_edge + (sv_border_edge_at(border, first) - border->first_edge),
        .count = (uint32_t)(last - first) + 1,
        .start_t = fmax(0, stretch.from - first),
        .end_t = fmin(1, stretch.to - last),
    };
    if (run.count > border->edge_count) {
        run.end_t = fmin(run.end_t, run.start_t); /* rounding must not pass the start */
    }
    return (sv_seam_list){border->panel, run};
}

static sv_vec3 world_vertex(const sv_panel *panel, uint32_t vertex) {
    return sv_transform_point(&panel->transform, panel->mesh->data.vertices[vertex]);
}

static sv_border_edge measure_edge(const sv_panel *panel, sv_edge edge, const sv_vec3 ends[2]) {
    sv_vec3 apex = ends[0];
    for (int k = 0; k < 3; k++) {
        uint32_t corner = panel->mesh->data.triangles[edge.triangle].v[k];
        uint32_t group = sv_group_of(&panel->mesh->analysis, corner);
        if (group != edge.v1 && group != edge.v2) {
            apex = world_vertex(panel, corner);
        }
    }
    sv_border_edge measured = {.length = vec3_distance(ends[0], ends[1])};
    vec3_normalize(vec3_sub(ends[1], ends[0]), &measured.direction);
    sv_vec3 across = vec3_sub(apex, ends[0]);
    across = vec3_sub(across, vec3_scale(measured.direction, vec3_dot(across, measured.direction)));
    measured.height = vec3_length(across);
    vec3_normalize(across, &measured.inward);
    return measured;
}

static bool add_border(sv_borders *borders, uint32_t panel_index, uint32_t loop_index,
                       sv_job *job) {
    const sv_panel *panel = &borders->panels[panel_index];
    sv_loop loop = panel->mesh->analysis.loops[loop_index];
    uint32_t index = borders->count++;
    sv_border *border = &borders->items[index];
    *border = (sv_border){.panel = panel_index,
                          .loop = loop_index,
                          .first_edge = borders->edge_count,
                          .edge_count = loop.edge_count,
                          .closed = loop.closed};
    for (uint32_t i = 0; i < loop.edge_count; i++) {
        sv_edge edge = panel->mesh->analysis.edges[loop.first_edge + i];
        uint32_t id = borders->edge_count++;
        uint32_t point = id + index; /* each border has one point more than it has edges */
        borders->points[point] = world_vertex(panel, edge.v1);
        borders->points[point + 1] = world_vertex(panel, edge.v2);
        borders->ends[id] = (sv_edge){point, point + 1, edge.triangle};
        sv_border_edge *added = &borders->edges[id];
        *added = measure_edge(panel, edge, &borders->points[point]);
        added->border = index;
        added->start = border->length;
        border->length += added->length;
        sv_stretch whole = {i, i + 1, true, SV_NONE};
        if (!job_advance(job, 1) || (added->length == 0 && !sv_border_mark_sewn(border, whole))) {
            return false;
        }
    }
    return true;
}

/* `first_borders` has each panel's first. The stretches are left unsorted. */
static bool add_side(sv_borders *borders, const uint32_t *first_borders, sv_seam_side side,
                     sv_seam_list opposite) {
    for (uint32_t i = 0; i < side.list_count; i++) {
        const sv_mesh *mesh = borders->panels[side.lists[i].panel].mesh;
        sv_edge_list run = side.lists[i].run;
        run = run.reversed ? sv_edge_list_reverse(mesh, &run) : run;
        sv_border *border = &borders->items[first_borders[side.lists[i].panel] + run.loop];
        double first = run.first_edge - mesh->analysis.loops[run.loop].first_edge;
        sv_stretch stretch = {first + run.start_t, first + (run.count - 1) + run.end_t, true,
                              first_borders[opposite.panel] + opposite.run.loop};
        sv_stretch pieces[2];
        for (int k = 0, count = split_at_start(border, stretch, pieces); k < count; k++) {
            if (!array_push(&border->sewn, &pieces[k], sizeof stretch)) {
                return false;
            }
        }
    }
    return true;
}

static int by_start(const void *left, const void *right) {
    const sv_stretch *a = left;
    const sv_stretch *b = right;
    int order = compare_numbers(a->from, b->from);
    return order != 0 ? order : compare_indices(a->partner, b->partner);
}

/* A garment's own seams may overlap each other. */
static void sort_and_trim_sewn(sv_border *border) {
    array_sort(&border->sewn, sizeof(sv_stretch), by_start);
    sv_stretch *sewn = border->sewn.items;
    size_t kept = 0;
    for (size_t i = 0; i < border->sewn.count; i++) {
        sewn[i].from = fmax(sewn[i].from, kept > 0 ? sewn[kept - 1].to : 0);
        if (sewn[i].from < sewn[i].to) {
            sewn[kept++] = sewn[i];
        }
    }
    border->sewn.count = kept;
}

static bool add_garment(sv_borders *borders, const sv_garment *garment, sv_job *job) {
    uint32_t *first_borders = array_of_none(garment->panel_count);
    bool ok = first_borders != NULL;
    for (uint32_t p = 0; ok && p < garment->panel_count; p++) {
        first_borders[p] = borders->count;
        uint32_t loop_count = garment->panels[p].mesh->analysis.topology.boundary_loops;
        for (uint32_t loop = 0; ok && loop < loop_count; loop++) {
            ok = add_border(borders, p, loop, job);
        }
    }
    for (uint32_t i = 0; ok && i < garment->seam_count; i++) {
        const sv_seam *seam = &garment->seams[i];
        ok = add_side(borders, first_borders, seam->a, seam->b.lists[0]) &&
             add_side(borders, first_borders, seam->b, seam->a.lists[0]);
    }
    free(first_borders);
    return ok;
}

static sv_status allocate(sv_borders *borders, const sv_garment *garment, sv_job *job,
                          sv_error *error) {
    uint64_t count = 0;
    uint64_t edge_count = 0;
    for (uint32_t p = 0; p < garment->panel_count; p++) {
        count += garment->panels[p].mesh->analysis.topology.boundary_loops;
        edge_count += garment->panels[p].mesh->analysis.topology.boundary_edges;
    }
    if (edge_count > SV_MAX_VERTICES) {
        return SV_FAIL(error, SV_TOO_LARGE, "the panels have more than %u boundary edges",
                       SV_MAX_VERTICES);
    }
    borders->items = array_of_zeros(count, sizeof *borders->items);
    borders->edges = array_of_zeros(edge_count, sizeof *borders->edges);
    borders->ends = array_of_zeros(edge_count, sizeof *borders->ends);
    borders->points = array_of_zeros(edge_count + count, sizeof *borders->points);
    bool ok = borders->items != NULL && borders->edges != NULL && borders->ends != NULL &&
              borders->points != NULL && job_begin_stage(job, SV_PHASE_TOPOLOGY, 0.1, edge_count);
    return ok ? SV_OK : job_fail(job, error);
}

sv_status sv_borders_create(const sv_garment *garment, sv_job *job, sv_borders *borders,
                            sv_error *error) {
    *borders = (sv_borders){.panels = garment->panels};
    sv_status status = allocate(borders, garment, job, error);
    for (uint32_t i = 0; status == SV_OK && i < garment->seam_count; i++) {
        status = sv_seam_check(garment->panels, garment->panel_count, &garment->seams[i], error);
    }
    if (status == SV_OK && !add_garment(borders, garment, job)) {
        status = job_fail(job, error);
    }
    for (uint32_t i = 0; status == SV_OK && i < borders->count; i++) {
        sort_and_trim_sewn(&borders->items[i]);
        if (!isfinite(4 * borders->items[i].length)) {
            status = SV_FAIL(error, SV_CANNOT_SEW,
                             "a panel's transform takes it beyond the range of a double");
        }
    }
    return status;
}

void sv_borders_free(sv_borders *borders) {
    for (uint32_t i = 0; i < borders->count; i++) {
        free(borders->items[i].sewn.items);
    }
    free(borders->items);
    free(borders->edges);
    free(borders->ends);
    free(borders->points);
}
