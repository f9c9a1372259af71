/* Branch and bound over the edge tree, with distances in pixels. Along an edge, the distance from
 * the pointer has one minimum. If cloth hides that point, the search goes on from shadow to shadow
 * in both directions, until the edge emerges or is too far from the pointer. */
#include "geometry/query/screen_snap.h"

#include "geometry/base/job.h"
#include "geometry/bvh/edge_tree.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/ray_internal.h"
#include "geometry/space/transform_internal.h"

/* Of a job. */
enum {
    STEPS_PER_NODE = 8,
    STEPS_PER_LEAF = 12,
    STEPS_PER_SHADOW = 8,
};

/* Distances on the screen that differ by less are equal. */
static const double PIXEL_TIE = 1e-7;

/* How far past the end of a shadow the next point is tried, in pixels, and the bounds of that step
 * as a share of the edge. */
static const double STEP_PIXELS = 1e-4;
static const double SHORTEST_STEP = 1e-12;
static const double LONGEST_STEP = 1e-3;

/* Widens `max_distance` by more than its rounding. */
static const double WIDENING = 1 + 64 * DBL_EPSILON;

typedef struct search {
    sv_view *view;
    uint32_t panel;
    const sv_edge_tree *tree;
    sv_screen_map map;
    sv_screen_map spread; /* how far a box reaches on the screen, from its half size */
    sv_snap_target target;
    double max_distance;
    sv_screen_snap *best;
} search;

typedef struct candidate {
    uint32_t id;
    sv_drawn_edge edge;
    sv_interval range; /* the part that is not clipped and is within `max_distance` */
    double sweep;      /* the edge's point moves by sweep / w^2 pixels for a unit of t */
} candidate;

static bool is_in_reach(const search *s, double pixels) {
    return pixels <= s->best->pixels + PIXEL_TIE;
}

static bool beats_best(const search *s, const sv_screen_snap *found, double w) {
    const sv_screen_snap *best = s->best;
    if (best->panel == SV_NONE || found->pixels < best->pixels - PIXEL_TIE) {
        return true;
    }
    double tolerance = sv_view_tolerance(s->view, found->point, w);
    if (fabs(found->depth - best->depth) > tolerance) {
        return found->depth < best->depth;
    }
    return found->panel == best->panel && found->edge < best->edge;
}

/* Offers the point at `t`. True, with its shadow, when it is in reach but hidden. */
static bool try_point(search *s, const candidate *c, double t, sv_interval *shadow) {
    sv_screen_point drawn = screen_lerp(c->edge.screen[0], c->edge.screen[1], t);
    double pixels = screen_pixels(drawn);
    if (!(drawn.w > 0) || !is_in_reach(s, pixels) || !job_advance(s->view->job, STEPS_PER_SHADOW)) {
        return false;
    }
    if (sv_view_hides(s->view, &c->edge, t, shadow)) {
        return true;
    }
    sv_vec3 point = vec3_lerp(c->edge.world[0], c->edge.world[1], t);
    sv_screen_snap found = {s->panel, pixels, drawn.depth, c->id, t, point};
    if (beats_best(s, &found, drawn.w)) {
        *s->best = found;
    }
    return false;
}

/* Offers the first visible point beyond `shadow`. `direction` is 1 or -1. */
static void leave_shadow(search *s, const candidate *c, sv_interval shadow, double direction) {
    double shortest = SHORTEST_STEP;
    for (;;) {
        double end = direction > 0 ? shadow.high : shadow.low;
        double w = screen_lerp(c->edge.screen[0], c->edge.screen[1], end).w;
        double step = fmax(fmin(STEP_PIXELS * w * w / c->sweep, LONGEST_STEP), shortest);
        double t = end + direction * step;
        if (t < c->range.low || t > c->range.high || !try_point(s, c, t, &shadow)) {
            return;
        }
        if (shadow.low == shadow.high) { /* lost to rounding: do not creep along the edge */
            shortest = 2 * step;
        }
    }
}

/* Keeps the part of the edge that is within `max_distance` of the target. */
static void clip_to_distance(const search *s, candidate *c) {
    sv_vec3 start = snap_target_offset(s->target, c->edge.world[0]);
    sv_vec3 along = vec3_sub(snap_target_offset(s->target, c->edge.world[1]), start);
    double nearest = -line_parameter(start, along);
    double gap = vec3_length(vec3_add(start, vec3_scale(along, nearest)));
    double limit = s->max_distance * WIDENING + rounding_of_world_point(c->edge.world[0]);
    if (!(gap <= limit)) {
        c->range = (sv_interval){1, 0};
        return;
    }
    double half = sqrt((limit - gap) * (limit + gap)) / vec3_length(along);
    c->range.low = fmax(c->range.low, nearest - half);
    c->range.high = fmin(c->range.high, nearest + half);
}

/* Where the part in range is drawn nearest to the pointer. */
static double nearest_in_range(const candidate *c) {
    sv_screen_point a = screen_lerp(c->edge.screen[0], c->edge.screen[1], c->range.low);
    sv_screen_point b = screen_lerp(c->edge.screen[0], c->edge.screen[1], c->range.high);
    sv_vec3 start = {a.x / a.w, a.y / a.w, 0};
    sv_vec3 along = {b.x / b.w - start.x, b.y / b.w - start.y, 0};
    double length = vec3_length(along);
    if (length <= PIXEL_TIE) { /* seen end on */
        return a.depth <= b.depth ? c->range.low : c->range.high;
    }
    double share = -line_parameter(start, along);
    if (share * length <= PIXEL_TIE) {
        return c->range.low;
    }
    if ((1 - share) * length <= PIXEL_TIE) {
        return c->range.high;
    }
    double in_space = share * a.w / (share * a.w + (1 - share) * b.w);
    return c->range.low + in_space * (c->range.high - c->range.low);
}

/* Whether the edge lies wholly to one side of the square of pixels that are in reach. */
static bool is_aside(const search *s, sv_screen_point a, sv_screen_point b) {
    double reach = s->best->pixels + PIXEL_TIE;
    double at_a = reach * a.w;
    double at_b = reach * b.w;
    return (a.x > at_a && b.x > at_b) || (a.x < -at_a && b.x < -at_b) ||
           (a.y > at_a && b.y > at_b) || (a.y < -at_a && b.y < -at_b);
}

static void try_edge(search *s, uint32_t id, const sv_vec3 ends[2],
                     const sv_screen_point drawn[2]) {
    const sv_transform *transform = &s->view->panels[s->panel].transform;
    sv_screen_point a = drawn[0];
    sv_screen_point b = drawn[1];
    candidate c = {
        .id = id,
        .edge = {{sv_transform_point(transform, ends[0]), sv_transform_point(transform, ends[1])},
                 {a, b}},
        .range = {0, 1},
        .sweep = vec3_length((sv_vec3){b.x * a.w - a.x * b.w, b.y * a.w - a.y * b.w, 0}),
    };
    interval_clip(&c.range, a.depth, b.depth);
    if (isfinite(s->max_distance)) {
        clip_to_distance(s, &c);
    }
    sv_interval shadow;
    if (c.range.low <= c.range.high && try_point(s, &c, nearest_in_range(&c), &shadow)) {
        leave_shadow(s, &c, shadow, -1);
        leave_shadow(s, &c, shadow, 1);
    }
}

static void search_leaf(search *s, const sv_edge_leaf *leaf) {
    if (!job_advance(s->view->job, STEPS_PER_LEAF)) {
        return;
    }
    sv_screen_point drawn[EDGE_TREE_WIDTH + 1];
    drawn[0] = screen_map_apply(&s->map, leaf->points[0]);
    for (uint32_t i = 0; i < leaf->edge_count; i++) {
        drawn[i + 1] = screen_map_apply(&s->map, leaf->points[i + 1]);
        if (!is_aside(s, drawn[i], drawn[i + 1])) {
            try_edge(s, leaf->first_edge + i, &leaf->points[i], &drawn[i]);
        }
    }
}

static void search_node(search *s, const sv_edge_node *node) {
    if (!job_advance(s->view->job, STEPS_PER_NODE)) {
        return;
    }
    double pixels[EDGE_TREE_WIDTH];
    uint32_t order[EDGE_TREE_WIDTH]; /* the slots in reach, nearest first */
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < node->child_count; slot++) {
        pixels[slot] =
            screen_pixels_to_box(&s->map, &s->spread, edge_boxes_middle(&node->boxes, slot),
                                 edge_boxes_half(&node->boxes, slot));
        if (is_in_reach(s, pixels[slot])) {
            uint32_t place = count++;
            for (; place > 0 && pixels[order[place - 1]] > pixels[slot]; place--) {
                order[place] = order[place - 1];
            }
            order[place] = slot;
        }
    }
    for (uint32_t i = 0; i < count && is_in_reach(s, pixels[order[i]]); i++) {
        if (node->is_leaf[order[i]]) {
            search_leaf(s, &s->tree->leaves[node->index[order[i]]]);
        } else {
            search_node(s, &s->tree->nodes[node->index[order[i]]]);
        }
    }
}

void sv_screen_snap_search(sv_view *view, uint32_t panel, sv_snap_target target,
                           double max_distance, sv_screen_snap *best) {
    const sv_edge_tree *tree = view->panels[panel].mesh->edge_tree;
    if (tree == NULL || view_leaves_out(view, panel)) {
        return;
    }
    sv_screen_map map = sv_screen_map_of(&view->screen, &view->panels[panel].transform);
    search s = {view, panel, tree, map, sv_screen_spread_of(&map), target, max_distance, best};
    search_node(&s, tree->nodes);
}
