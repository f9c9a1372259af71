/* Picks with max_pixels on layered, folded cloth, against a brute-force projection. */
#include "geometry/base/vector.h"
#include "geometry/space/ray_internal.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/pick.h>

enum {
    PANELS = 3,
    COLUMNS = 8,
    ROWS = 4,
    TRIANGLES = PANELS * COLUMNS * ROWS * 2,
    SAMPLES_PER_EDGE = 40,
    SCENES = 24,
    PICKS_PER_SCENE = 50,
};

typedef struct scene {
    sv_mesh *meshes[PANELS];
    sv_panel panels[PANELS];
    sv_vec3 triangles[TRIANGLES][3]; /* in the world */
    sv_pointer pointer;
    bool is_orthographic;
    double near;
} scene;

/* A strip that doubles back on itself. */
static sv_mesh *folded_cloth(random_source *source) {
    sv_mesh_data data = grid_data(COLUMNS, ROWS);
    double phase = random_between(source, 0, 6);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        sv_vec3 flat = data.vertices[v];
        sv_vec3 folded = {1.5 * sin(flat.x + phase), 0.7 * (flat.y - 2), 0.25 * (flat.x - 4)};
        data.vertices[v] = vec3_add(folded, random_point(source, 0.1));
    }
    return mesh_of(data);
}

static sv_quaternion random_turn(random_source *source) {
    sv_vec3 axis = random_point(source, 1);
    return (sv_quaternion){axis.x, axis.y, axis.z, 0.5};
}

/* Every third camera has its near plane inside the cloth. */
static void set_camera(scene *s, random_source *source, int number) {
    sv_transform *camera = &s->pointer.camera;
    sv_quaternion turn = random_turn(source);
    sv_transform_from_parts((sv_vec3){0}, turn, (sv_vec3){1, 1, 1}, camera, NULL);
    double distance = number % 6 == 0 ? 1 : 6;
    sv_vec3 eye = sv_transform_point(camera, (sv_vec3){0, 0, distance});
    sv_transform_from_parts(eye, turn, (sv_vec3){1, 1, 1}, camera, NULL);
    s->is_orthographic = number % 2 == 1;
    s->near = number % 3 == 0 ? distance - 0.5 : 0.1;
    s->pointer.viewport = (sv_vec2){800, 500};
    double *p = s->pointer.projection;
    double range = 100 - s->near;
    p[0] = p[5] = s->is_orthographic ? 0.3 : 1.5;
    p[10] = (s->is_orthographic ? -2 : -(100 + s->near)) / range;
    p[14] = (s->is_orthographic ? -(100 + s->near) : -200 * s->near) / range;
    p[11] = s->is_orthographic ? 0 : -1;
    p[15] = s->is_orthographic ? 1 : 0;
}

static sv_vec3 world_vertex(const sv_panel *panel, uint32_t vertex) {
    return sv_transform_point(&panel->transform, sv_mesh_get_data(panel->mesh)->vertices[vertex]);
}

/* Each panel is turned and sheared, and the second is mirrored. */
static void add_panel(scene *s, random_source *source, int index) {
    sv_transform placed;
    sv_transform_from_parts(random_point(source, 0.7), random_turn(source),
                            (sv_vec3){index == 1 ? -1 : 1, 1.2, 0.8}, &placed, NULL);
    for (int row = 0; row < 3; row++) {
        placed.matrix[4 + row] += 0.4 * placed.matrix[row];
    }
    sv_panel *panel = &s->panels[index];
    panel->mesh = s->meshes[index] = folded_cloth(source);
    ck_assert_int_eq(sv_transform_from_matrix(placed.matrix, &panel->transform, NULL), SV_OK);
    const sv_mesh_data *data = sv_mesh_get_data(panel->mesh);
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        for (int corner = 0; corner < 3; corner++) {
            s->triangles[(uint32_t)index * data->triangle_count + t][corner] =
                world_vertex(panel, data->triangles[t].v[corner]);
        }
    }
}

/* Moeller and Trumbore's test, for a segment. The crossing is over `gap` behind the triangle. */
static bool crosses(const sv_vec3 corners[3], sv_vec3 start, sv_vec3 along, double gap) {
    sv_vec3 ab = vec3_sub(corners[1], corners[0]);
    sv_vec3 ac = vec3_sub(corners[2], corners[0]);
    sv_vec3 offset = vec3_sub(start, corners[0]);
    sv_vec3 p = vec3_cross(along, ac);
    sv_vec3 q = vec3_cross(offset, ab);
    double determinant = vec3_dot(ab, p);
    double u = vec3_dot(offset, p) / determinant;
    double v = vec3_dot(along, q) / determinant;
    double t = vec3_dot(ac, q) / determinant;
    return u >= 0 && v >= 0 && u + v <= 1 && t > 0 && t < 1 &&
           t * fabs(determinant) > gap * vec3_length(vec3_cross(ab, ac));
}

static bool is_visible(const scene *s, sv_vec3 point, double gap) {
    const sv_transform *camera = &s->pointer.camera;
    const double *m = camera->matrix;
    sv_vec3 backward = {m[8], m[9], m[10]};
    sv_vec3 to_eye = vec3_sub((sv_vec3){m[12], m[13], m[14]}, point);
    double depth = vec3_dot(to_eye, backward);
    if (depth < s->near - gap) {
        return false;
    }
    sv_vec3 to_near = s->is_orthographic ? vec3_scale(backward, depth - s->near)
                                         : vec3_scale(to_eye, 1 - s->near / depth);
    for (int t = 0; t < TRIANGLES; t++) {
        if (crosses(s->triangles[t], point, to_near, gap)) {
            return false;
        }
    }
    return true;
}

static sv_vec3 point_on(const sv_panel *panel, uint32_t id, double t) {
    sv_edge edge = sv_mesh_get_analysis(panel->mesh)->edges[id];
    return vec3_lerp(world_vertex(panel, edge.v1), world_vertex(panel, edge.v2), t);
}

/* Fails if a visible sample is drawn within `pixels`. Returns whether a hidden one is. */
static bool require_none_nearer(const scene *s, const sv_panel *panel, double pixels) {
    bool has_hidden = false;
    for (uint32_t edge = 0; edge < 2 * (COLUMNS + ROWS); edge++) {
        for (int sample = 0; sample < SAMPLES_PER_EDGE; sample++) {
            sv_vec3 point = point_on(panel, edge, (double)sample / SAMPLES_PER_EDGE);
            if (sv_pixels_from_pointer(&s->pointer, point) < pixels - 1e-3) {
                REQUIRE(!is_visible(s, point, 1e-9), "edge %u is visible and nearer", edge);
                has_hidden = true;
            }
        }
    }
    return has_hidden;
}

/* Returns whether the pick passed over a hidden point. */
static bool check_pick(const scene *s, double max_pixels, uint32_t only_panel, sv_cursor *cursor) {
    sv_ray ray;
    ck_assert_int_eq(sv_ray_from_pointer(&s->pointer, &ray, NULL), SV_OK);
    sv_pick_query query = sv_pick_by_ray(ray);
    query.pointer = s->pointer;
    query.max_pixels = max_pixels;
    sv_pick_scope scope = sv_pick_default_scope();
    scope.only_panel = only_panel;
    ck_assert_int_eq(sv_pick_in_scope(s->panels, PANELS, &query, scope, NULL, cursor, NULL), SV_OK);
    double pixels = max_pixels;
    if (cursor->has_snap) {
        sv_vec3 point = point_on(&s->panels[cursor->panel], cursor->snap.edge, cursor->snap.t);
        ASSERT_VEC3(cursor->snap.point, point.x, point.y, point.z, 1e-12);
        pixels = sv_pixels_from_pointer(&s->pointer, point);
        REQUIRE(pixels <= max_pixels + 1e-5, "the snap is %g pixels away", pixels);
        REQUIRE(is_visible(s, point, 1e-4), "the snap is hidden");
        REQUIRE(only_panel == SV_NONE || cursor->panel == only_panel, "took another panel");
    }
    bool has_hidden = false;
    for (uint32_t panel = 0; panel < PANELS; panel++) {
        if (only_panel == SV_NONE || panel == only_panel) {
            has_hidden |= require_none_nearer(s, &s->panels[panel], pixels);
        }
    }
    return has_hidden;
}

START_TEST(a_pick_takes_the_nearest_visible_point) {
    random_source source = {100 + (uint64_t)_i};
    scene s = {0};
    set_camera(&s, &source, _i);
    for (int panel = 0; panel < PANELS; panel++) {
        add_panel(&s, &source, panel);
    }
    int snaps_past_hidden_points = 0;
    for (int pick = 0; pick < PICKS_PER_SCENE; pick++) {
        sv_vec3 ndc = random_point(&source, 0.45);
        s.pointer.ndc = (sv_vec2){ndc.x, ndc.y};
        uint32_t only_panel = pick % 4 == 0 ? random_below(&source, PANELS) : SV_NONE;
        sv_cursor cursor;
        bool has_hidden = check_pick(&s, pick % 3 == 0 ? 15 : 400, only_panel, &cursor);
        snaps_past_hidden_points += has_hidden && cursor.has_snap;
    }
    ck_assert_int_gt(snaps_past_hidden_points, 0);
    for (int panel = 0; panel < PANELS; panel++) {
        sv_mesh_destroy(s.meshes[panel]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_pick_takes_the_nearest_visible_point, 0, SCENES);
}
