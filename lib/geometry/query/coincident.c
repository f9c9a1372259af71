#include "geometry/query/coincident.h"

#include "geometry/base/job.h"
#include "geometry/bvh/edge_tree.h"
#include "geometry/query/raycast_search.h"
#include "geometry/space/ray_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/boundary.h>

/* Of a job. */
enum {
    STEPS_PER_NODE = 4,
    STEPS_PER_LEAF = 16,
};

/* Relative to the shorter of two edges. Borders of different pieces are rounded differently. */
static const double COINCIDENCE = 1e-4;

/* Cosines that differ by less are equal. */
static const double ALIGNMENT_TIE = 1e-6;

/* In radians. A border that turns by more has a corner there, and is no chord of a curve. */
static const double SHARPEST_CURVE = 0.8;

typedef struct border {
    uint32_t panel;
    sv_snap snap;
    double gap; /* from the point that was snapped to first */
} border;

typedef struct search {
    const sv_panel *panels;
    const sv_border_preference *preference;
    sv_job *job;
    border first, best;
    double tolerance;
    uint32_t panel;      /* that is being searched */
    sv_vec3 centre;      /* of the box to search, in that panel's mesh space */
    sv_vec3 reach;       /* half of that box's size */
    bool follows_curves; /* the search is for the own loop, and allows for `bulge` */
} search;

static sv_vec3 world_vector(const sv_panel *panel, uint32_t from, uint32_t to) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    return matrix_times_vector(panel->transform.matrix, vec3_sub(vertices[to], vertices[from]));
}

/* The cosine between the ways from the edge into its triangle and to the pointer, or 0 where the
 * pointer is on the other side. */
static double alignment(const search *s, const border *b) {
    const sv_panel *panel = &s->panels[b->panel];
    sv_edge edge = panel->mesh->analysis.edges[b->snap.edge];
    sv_vec3 inward = {0, 0, 0};
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = panel->mesh->data.triangles[edge.triangle].v[corner];
        inward = vec3_add(inward, world_vector(panel, edge.v1, vertex));
    }
    sv_vec3 along = world_vector(panel, edge.v1, edge.v2);
    inward = vec3_sub(inward, vec3_scale(along, line_parameter(inward, along)));
    sv_vec3 to_pointer;
    if (!vec3_normalize(inward, &inward) ||
        !vec3_normalize(s->preference->to_pointer, &to_pointer)) {
        return 0;
    }
    return clamp_to_unit(vec3_dot(inward, to_pointer));
}

/* How far the curve that an edge stands for may lie from it, judged by the turns at its ends. An
 * arc rises by its chord times its angle over 8, and that angle is at most twice such a turn. */
static double bulge(const sv_panel *panel, uint32_t edge) {
    const sv_mesh_analysis *analysis = &panel->mesh->analysis;
    sv_loop loop = analysis->loops[sv_boundary_loop_of(panel->mesh, edge)];
    sv_vec3 along = world_vector(panel, analysis->edges[edge].v1, analysis->edges[edge].v2);
    uint32_t steps[2] = {1, loop.edge_count - 1};
    double most = 0;
    for (int end = 0; end < 2; end++) {
        uint32_t offset = (edge - loop.first_edge + steps[end]) % loop.edge_count;
        sv_edge neighbour = analysis->edges[loop.first_edge + offset];
        sv_vec3 next = world_vector(panel, neighbour.v1, neighbour.v2);
        double turn = atan2(vec3_length(vec3_cross(along, next)), vec3_dot(along, next));
        most = turn <= SHARPEST_CURVE ? fmax(most, turn) : most;
    }
    return vec3_length(along) * most / 4;
}

static bool is_own(const search *s, const border *b) {
    const sv_pick_scope *scope = &s->preference->scope;
    return b->panel == scope->own_panel && b->snap.loop == scope->own_loop;
}

static int rank(const search *s, const border *b) {
    return 2 * is_own(s, b) + (b->panel == s->preference->hit_panel);
}

/* Whether two edges are one border, which passes from one to the other at the snap. The two legs
 * of a dart also share a vertex, but coincide away from it. */
static bool is_same_border(const search *s, const border *a, const border *b) {
    if (a->panel != b->panel || a->snap.loop != b->snap.loop) {
        return false;
    }
    const sv_panel *panel = &s->panels[a->panel];
    sv_edge one = panel->mesh->analysis.edges[a->snap.edge];
    sv_edge other = panel->mesh->analysis.edges[b->snap.edge];
    if (one.v2 != other.v1 && one.v1 != other.v2) {
        return false;
    }
    sv_vec3 shared = panel->mesh->data.vertices[one.v2 == other.v1 ? one.v2 : one.v1];
    return vec3_distance(sv_transform_point(&panel->transform, shared), s->first.snap.point) <=
           2 * s->tolerance;
}

static bool beats_best(const search *s, const border *b) {
    const border *best = &s->best;
    if (is_same_border(s, b, &s->first)) {
        return false;
    }
    if (is_same_border(s, b, best)) {
        return b->gap < best->gap || (b->gap == best->gap && b->snap.edge < best->snap.edge);
    }
    if (rank(s, b) != rank(s, best)) {
        return rank(s, b) > rank(s, best);
    }
    return alignment(s, b) > alignment(s, best) + ALIGNMENT_TIE;
}

static bool is_nearer_own_chord(const search *s, const border *b) {
    return is_own(s, b) && (!is_own(s, &s->best) || b->gap < s->best.gap) &&
           b->gap <= s->tolerance + bulge(&s->panels[b->panel], b->snap.edge);
}

static void try_edge(search *s, uint32_t edge, const sv_vec3 ends[2]) {
    const sv_panel *panel = &s->panels[s->panel];
    sv_vec3 point = s->first.snap.point;
    sv_segment_projection on_edge =
        sv_segment_project(point, sv_transform_point(&panel->transform, ends[0]),
                           sv_transform_point(&panel->transform, ends[1]));
    bool coincides =
        on_edge.distance <= s->tolerance &&
        on_edge.distance <= COINCIDENCE * on_edge.length + rounding_of_world_point(point);
    if (!coincides && !s->follows_curves) {
        return;
    }
    sv_snap snap = {on_edge.point, s->first.snap.distance, sv_boundary_loop_of(panel->mesh, edge),
                    edge, on_edge.t};
    border found = {s->panel, snap, on_edge.distance};
    if (s->follows_curves ? is_nearer_own_chord(s, &found) : beats_best(s, &found)) {
        s->best = found;
    }
}

static bool meets_box(const search *s, sv_vec3 middle, sv_vec3 half) {
    sv_vec3 apart = vec3_magnitudes(vec3_sub(middle, s->centre));
    sv_vec3 most = vec3_add(vec3_scale(half, 1 + 4 * DBL_EPSILON), s->reach);
    if (s->follows_curves) {
        /* No edge in the box is longer than its diagonal. */
        double most_bulge = 2 * vec3_length(half) * SHARPEST_CURVE / 4;
        most = vec3_add(most, (sv_vec3){most_bulge, most_bulge, most_bulge});
    }
    return apart.x <= most.x && apart.y <= most.y && apart.z <= most.z;
}

static void search_leaf(search *s, const sv_edge_leaf *leaf) {
    for (uint32_t i = 0; i < leaf->edge_count; i++) {
        uint32_t edge = leaf->first_edge + i;
        bool is_first = s->panel == s->first.panel && edge == s->first.snap.edge;
        sv_vec3 half = vec3_scale(vec3_sub(leaf->points[i + 1], leaf->points[i]), 0.5);
        if (!is_first && meets_box(s, vec3_add(leaf->points[i], half), vec3_magnitudes(half))) {
            try_edge(s, edge, &leaf->points[i]);
        }
    }
}

static void search_node(search *s, const sv_edge_tree *tree, const sv_edge_node *node) {
    for (uint32_t slot = 0; slot < node->child_count; slot++) {
        if (!meets_box(s, edge_boxes_middle(&node->boxes, slot),
                       edge_boxes_half(&node->boxes, slot))) {
            continue;
        }
        if (!job_advance(s->job, node->is_leaf[slot] ? STEPS_PER_LEAF : STEPS_PER_NODE)) {
            return;
        }
        if (node->is_leaf[slot]) {
            search_leaf(s, &tree->leaves[node->index[slot]]);
        } else {
            search_node(s, tree, &tree->nodes[node->index[slot]]);
        }
    }
}

static void search_panel(search *s, uint32_t panel) {
    const sv_transform *transform = &s->panels[panel].transform;
    const sv_edge_tree *tree = s->panels[panel].mesh->edge_tree;
    if (tree == NULL) {
        return;
    }
    sv_vec3 offset = vec3_sub(s->first.snap.point, matrix_column(transform->matrix, 3));
    sv_vec3 stretch = {0, 0, 0};
    for (size_t axis = 0; axis < 3; axis++) {
        stretch = vec3_add(stretch, vec3_magnitudes(matrix_column(transform->inverse, axis)));
    }
    s->panel = panel;
    s->centre = matrix_times_vector(transform->inverse, offset);
    s->reach = vec3_scale(stretch, s->tolerance);
    search_node(s, tree, tree->nodes);
}

/* Two pieces that divide one curve differently touch only here and there. */
static void search_own_curve(search *s, uint32_t panel_count) {
    const sv_pick_scope *scope = &s->preference->scope;
    bool may_be_picked = scope->only_panel == SV_NONE || scope->only_panel == scope->own_panel;
    if (scope->own_panel < panel_count && may_be_picked && !is_own(s, &s->best)) {
        s->follows_curves = true;
        s->tolerance += bulge(&s->panels[s->first.panel], s->first.snap.edge);
        search_panel(s, scope->own_panel);
    }
}

uint32_t sv_choose_border(const sv_panel *panels, uint32_t panel_count,
                          const sv_border_preference *preference, uint32_t panel, sv_job *job,
                          sv_snap *snap) {
    sv_edge edge = panels[panel].mesh->analysis.edges[snap->edge];
    double length = vec3_length(world_vector(&panels[panel], edge.v1, edge.v2));
    search s = {
        .panels = panels,
        .preference = preference,
        .job = job,
        .first = {panel, *snap, 0},
        .best = {panel, *snap, 0},
        .tolerance = COINCIDENCE * length + rounding_of_world_point(snap->point),
    };
    for (uint32_t i = 0; i < panel_count; i++) {
        if (preference->scope.only_panel == SV_NONE || preference->scope.only_panel == i) {
            search_panel(&s, i);
        }
    }
    search_own_curve(&s, panel_count);
    *snap = s.best.snap;
    return s.best.panel;
}
