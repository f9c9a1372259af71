/* Keeping to a list's own loop along a curved seam whose sides are meshed differently. */
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/pick.h>

#include <math.h>

/* A band from `radius` to `radius` + 3, through 1.5 radians. */
static sv_mesh *band(double radius, uint32_t steps) {
    sv_mesh_data data = grid_data(1, steps);
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        double distance = radius + 3 * data.vertices[i].x;
        double angle = 1.5 * data.vertices[i].y / steps;
        data.vertices[i] = (sv_vec3){distance * cos(angle), distance * sin(angle), 0};
    }
    return mesh_of(data);
}

static const struct {
    uint32_t own_steps, other_steps;
    double gap;
    uint32_t panel;
} SEAMS[] = {{5, 23, 0, 0}, {23, 5, 0, 0}, {11, 13, 0, 0}, {11, 13, 0.3, 1}};

START_TEST(the_own_loop_wins_only_where_the_pieces_touch) {
    sv_mesh *own = band(7 - SEAMS[_i].gap, SEAMS[_i].own_steps);
    sv_mesh *other = band(10, SEAMS[_i].other_steps);
    sv_panel panels[] = {panel_of(own), panel_of(other)};
    sv_pick_scope scope = sv_pick_default_scope();
    scope.own_panel = 0;
    scope.own_loop = 0;
    for (int step = 5; step < 145; step++) {
        sv_vec3 above = {10.2 * cos(step / 100.0), 10.2 * sin(step / 100.0), 5};
        sv_pick_query query = sv_pick_by_ray((sv_ray){above, {0, 0, -1}});
        sv_cursor cursor;
        ck_assert_int_eq(sv_pick_in_scope(panels, 2, &query, scope, NULL, &cursor, NULL), SV_OK);
        ck_assert(cursor.has_snap);
        ck_assert_uint_eq(cursor.panel, SEAMS[_i].panel);
    }
    sv_mesh_destroy(own);
    sv_mesh_destroy(other);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, the_own_loop_wins_only_where_the_pieces_touch, SEAMS);
}
