/* Pulling a snap onto a landmark. The search follows the loop from the snap, so it never jumps
 * across a dart or a narrow strap. */
#include "geometry/lists/spot.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/screen.h"

#include <selvage/list_ends.h>

typedef struct search {
    const sv_panel *panel;
    const sv_marked_mesh *marks;
    sv_screen screen;
    sv_screen_point from;
    sv_spot start;
    double edges_within[2]; /* of the start, with the loop and against it */

    sv_landmark landmark; /* the best so far */
    sv_snap found;
    double pixels;
} search;

/* Only its point and its place. */
static sv_snap snap_at(const sv_panel *panel, sv_spot spot) {
    const sv_mesh *mesh = panel->mesh;
    const sv_loop *loop = &mesh->analysis.loops[spot.loop];
    bool is_end = spot.offset == loop->edge_count;
    sv_snap snap = {.loop = spot.loop,
                    .edge = loop->first_edge + spot.offset - is_end,
                    .t = is_end ? 1 : spot.t};
    sv_edge edge = mesh->analysis.edges[snap.edge];
    sv_vec3 point = vec3_lerp(mesh->data.vertices[edge.v1], mesh->data.vertices[edge.v2], snap.t);
    snap.point = sv_transform_point(&panel->transform, point);
    return snap;
}

static double pixels_to(const search *s, sv_vec3 point) {
    sv_screen_point to = screen_project(&s->screen, point);
    if (to.depth < 0) {
        return INFINITY;
    }
    return vec3_length(
        (sv_vec3){to.x / to.w - s->from.x / s->from.w, to.y / to.w - s->from.y / s->from.w, 0});
}

static void offer(search *s, sv_snap snap, sv_landmark landmark) {
    double pixels = pixels_to(s, snap.point);
    if (landmark != SV_LANDMARK_NONE && pixels <= s->pixels) {
        s->landmark = landmark;
        s->found = snap;
        s->pixels = pixels;
    }
}

static bool is_among(const sv_mesh *mesh, uint32_t vertex, const uint32_t *marked, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (marked[i] < mesh->data.vertex_count &&
            sv_group_of(&mesh->analysis, marked[i]) == vertex) {
            return true;
        }
    }
    return false;
}

static sv_landmark landmark_at_vertex(const search *s, sv_snap at) {
    const sv_mesh *mesh = s->panel->mesh;
    const sv_marked_mesh *marks = s->marks;
    sv_edge edge = mesh->analysis.edges[at.edge];
    uint32_t vertex = at.t == 0 ? edge.v1 : edge.v2;
    if (is_among(mesh, vertex, marks->notches, marks->notch_count)) {
        return SV_LANDMARK_NOTCH;
    }
    bool is_corner =
        marks->corner_count > 0
            ? is_among(mesh, vertex, marks->corners, marks->corner_count)
            : at.t == 0 && sv_boundary_is_corner(s->panel, at.edge, SV_DEFAULT_CORNER_ANGLE);
    return is_corner ? SV_LANDMARK_CORNER : SV_LANDMARK_NONE;
}

/* Offers the vertices one way, up to the first that is too far. */
static void walk(search *s, bool backwards, double most_pixels) {
    const sv_loop *loop = &s->panel->mesh->analysis.loops[s->start.loop];
    int64_t count = loop->edge_count;
    for (int64_t step = 0; step < count; step++) {
        int64_t offset = s->start.offset + (backwards ? -step : step + 1);
        if (loop->closed) {
            offset = (offset + count) % count;
        } else if (offset < 0 || offset > count) {
            return;
        }
        s->edges_within[backwards] = (double)step + (backwards ? s->start.t : 1 - s->start.t);
        sv_snap at = snap_at(s->panel, (sv_spot){s->start.loop, (uint32_t)offset, 0});
        if (!(pixels_to(s, at.point) <= most_pixels)) {
            return;
        }
        offer(s, at, landmark_at_vertex(s, at));
    }
}

static void offer_list_end(search *s, sv_spot end) {
    const sv_mesh *mesh = s->panel->mesh;
    const double rounding = 1e-6;
    if (sv_edges_between(mesh, s->start, end, false) <= s->edges_within[0] + rounding ||
        sv_edges_between(mesh, s->start, end, true) <= s->edges_within[1] + rounding) {
        offer(s, snap_at(s->panel, end), SV_LANDMARK_LIST_END);
    }
}

static double distance_from_pick(const sv_pick_query *query, const sv_cursor *cursor,
                                 sv_vec3 point) {
    if (cursor->has_hit) {
        return vec3_distance(point, cursor->hit.point);
    }
    return vec3_length(vec3_cross(vec3_sub(point, query->ray.origin), query->ray.direction));
}

sv_landmark sv_cursor_pull(const sv_panel *panel, const sv_marked_mesh *marks, sv_edge_lists others,
                           const sv_pick_query *query, double pixels, sv_cursor *cursor) {
    search s = {.panel = panel, .marks = marks, .pixels = pixels};
    if (!cursor->has_snap || !isfinite(query->max_pixels) ||
        sv_place_locate(panel->mesh, sv_place_on_edge(cursor->snap.edge, cursor->snap.t), &s.start,
                        NULL) != SV_OK) {
        return SV_LANDMARK_NONE;
    }
    s.screen = sv_screen_of(&query->pointer);
    s.from = screen_project(&s.screen, cursor->snap.point);
    walk(&s, false, pixels);
    walk(&s, true, pixels);

    /* A list's end wins over a nearer mark, which would leave a gap or an overlap beside it. */
    s.pixels = pixels;
    for (uint32_t i = 0; i < others.count; i++) {
        if (others.lists[i].loop == s.start.loop) {
            offer_list_end(&s, sv_start_spot(panel->mesh, &others.lists[i]));
            offer_list_end(&s, sv_end_spot(panel->mesh, &others.lists[i]));
        }
    }
    if (s.landmark != SV_LANDMARK_NONE) {
        cursor->snap = s.found;
        cursor->snap.distance = distance_from_pick(query, cursor, s.found.point);
    }
    return s.landmark;
}
