/* Carrying lists to another mesh. */
#include "support/random.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/carry.h>

#include <math.h>

static const double FULL_TURN = 6.28318530717958647692;

typedef struct polygon {
    sv_vec3 corners[64];
    uint32_t count;
} polygon;

static const polygon RECTANGLE = {{{-2, -3, 0}, {2, -3, 0}, {2, 3, 0}, {-2, 3, 0}}, 4};
static const polygon BODICE = {{{-2, -3, 0}, {3, -3, 0}, {3, 0, 0}, {0, 4, 0}, {-2, 2, 0}}, 5};

/* `place` is a side's number plus a share of it. */
static sv_vec3 point_on(const polygon *shape, double place) {
    sv_vec3 a = shape->corners[(uint32_t)place % shape->count];
    sv_vec3 b = shape->corners[((uint32_t)place + 1) % shape->count];
    double t = place - floor(place);
    return (sv_vec3){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, 0};
}

/* A fan with `steps` edges on each side. Its vertex 0 is `start` edges from the first corner. */
static sv_mesh *fan_of(const polygon *shape, uint32_t steps, uint32_t start, bool clockwise) {
    uint32_t count = shape->count * steps;
    sv_mesh_data data = {.vertices = must_allocate(count + 1, sizeof(sv_vec3)),
                         .triangles = must_allocate(count, sizeof(sv_triangle)),
                         .vertex_count = count + 1,
                         .triangle_count = count};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = (i + 1) % count;
        data.vertices[i] = point_on(shape, (double)((start + i) % count) / steps);
        data.vertices[count].x += data.vertices[i].x / count;
        data.vertices[count].y += data.vertices[i].y / count;
        data.triangles[i] = (sv_triangle){{clockwise ? next : i, clockwise ? i : next, count}};
    }
    return mesh_of(data);
}

static polygon disc(uint32_t count, double radius) {
    polygon shape = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        double angle = FULL_TURN * i / count;
        shape.corners[i] = (sv_vec3){radius * cos(angle), radius * sin(angle), 0};
    }
    return shape;
}

static sv_edge_list carry(const sv_mesh *from, const sv_mesh *to, sv_edge_list list) {
    sv_edge_list carried;
    sv_error error;
    sv_status status =
        sv_edge_lists_carry(&(sv_marked_mesh){.mesh = from}, &(sv_marked_mesh){.mesh = to}, &list,
                            1, NULL, &carried, NULL, &error);
    ck_assert_msg(status == SV_OK, "%s", error.message);
    ck_assert_int_eq(sv_edge_list_check(to, &carried, NULL), SV_OK);
    return carried;
}

static void assert_point(const sv_mesh *mesh, sv_edge_list list, uint32_t index, sv_vec3 expected,
                         double tolerance) {
    sv_panel panel = panel_of(mesh);
    sv_vec3 point = sv_edge_list_point(&panel, &list, index);
    ck_assert_double_eq_tol(point.x, expected.x, tolerance);
    ck_assert_double_eq_tol(point.y, expected.y, tolerance);
}

/* Scaled unevenly, moved and graded, or else turned whole. */
static polygon another_size(const polygon *shape, bool turn, random_source *random) {
    polygon other = *shape;
    double width = random_between(random, 8, 12);
    double height = turn ? width : random_between(random, 8, 12);
    double angle = turn ? random_between(random, 0, FULL_TURN) : 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        sv_vec3 grade = random_point(random, turn ? 0.01 : 1.5);
        double x = shape->corners[i].x * width + grade.x;
        double y = shape->corners[i].y * height + grade.y;
        other.corners[i] =
            (sv_vec3){90 + x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle), 0};
    }
    return other;
}

START_TEST(ends_keep_their_shares_and_still_touch) {
    random_source random = {(uint64_t)_i};
    const polygon *shape = _i % 3 == 0 ? &RECTANGLE : &BODICE;
    polygon other = another_size(shape, _i % 3 == 2, &random);
    sv_mesh *from = fan_of(shape, 4, 0, false);
    sv_mesh *to = fan_of(&other, 5 + random_below(&random, 6), random_below(&random, 40), _i % 2);
    uint32_t edges = 4 * shape->count;
    uint32_t first = random_below(&random, edges);
    uint32_t count = 2 + random_below(&random, edges - 2);
    double start = random_below(&random, 2) * random_between(&random, 0.1, 0.9);
    double end = random_between(&random, 0.1, 0.9);
    uint32_t last = (first + count - 1) % edges;
    sv_edge_list head = carry(from, to, (sv_edge_list){0, first, count, false, start, end});
    sv_edge_list rest = {0,     last, edges - count + 1 + (start > 0),
                         false, end,  start > 0 ? start : 1};
    rest = carry(from, to, sv_edge_list_reverse(from, &rest));
    assert_point(to, head, 0, point_on(&other, (first + start) / 4), 1e-8);
    assert_point(to, head, head.count, point_on(&other, (last + end) / 4), 1e-8);
    sv_panel panel = panel_of(to);
    assert_point(to, rest, 0, sv_edge_list_point(&panel, &head, 0), 1e-12);
    assert_point(to, rest, rest.count, sv_edge_list_point(&panel, &head, head.count), 1e-12);
    ck_assert_double_eq_tol(sv_edge_list_length(&panel, &head) + sv_edge_list_length(&panel, &rest),
                            sv_boundary_loop_length(&panel, 0), 1e-9);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

START_TEST(a_wide_rectangle_that_becomes_tall_is_not_turned) {
    sv_mesh *from = mesh_of(grid_data(10, 2));
    sv_mesh *to = mesh_of(grid_data(2, 10));
    sv_edge_list hem = carry(from, to, (sv_edge_list){.count = 10, .end_t = 1});
    ck_assert(hem.first_edge == 0 && hem.count == 2 && hem.start_t == 0 && hem.end_t == 1);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

START_TEST(a_whole_loop_without_corners_keeps_its_start) {
    polygon coarse = disc(_i == 0 ? 8 : 24, 1);
    polygon fine = disc(60, 2);
    sv_mesh *from = fan_of(&coarse, 1, 0, false);
    sv_mesh *to = fan_of(&fine, 1, 17, true);
    sv_edge_list loop = carry(from, to, (sv_edge_list){.count = coarse.count, .end_t = 1});
    ck_assert(sv_edge_list_is_closed(to, &loop) && loop.reversed);
    assert_point(to, loop, 0, (sv_vec3){2, 0, 0}, 1e-4);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

START_TEST(the_same_triangles_keep_their_edges) {
    polygon round = disc(4, 9);
    sv_mesh *from = fan_of(&RECTANGLE, 3, 0, false);
    sv_mesh *to = fan_of(&round, 3, 5, false);
    sv_edge_list list = {0, 4, 3, true, 0.25, 0.5};
    sv_edge_list carried = carry(from, to, list);
    ck_assert_uint_eq(sv_edge_list_edge(to, &carried, 0).v1, sv_edge_list_edge(from, &list, 0).v1);
    ck_assert(carried.count == 3 && carried.reversed && carried.start_t == 0.25);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

START_TEST(other_ripples_do_not_turn_a_piece) {
    sv_mesh *from = mesh_of(wavy_sheet_data(40));
    sv_mesh *to = mesh_of(wavy_sheet_data(80));
    sv_edge_list hem = carry(from, to, (sv_edge_list){.count = 40, .end_t = 1});
    assert_point(to, hem, 0, (sv_vec3){0, 0, 0}, 1);
    assert_point(to, hem, hem.count, (sv_vec3){80, 0, 0}, 1);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

static sv_mesh *flat_sheet_with_holes(uint32_t cells) {
    sv_mesh_data data = wavy_sheet_data(cells);
    for (uint32_t i = 0; i < data.vertex_count; i++) {
        data.vertices[i] = (sv_vec3){round(data.vertices[i].x), round(data.vertices[i].y), 0};
    }
    return mesh_of(data);
}

START_TEST(each_hole_goes_to_the_hole_in_its_place) {
    sv_mesh *from = flat_sheet_with_holes(40);
    sv_mesh *to = flat_sheet_with_holes(80);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(from);
    double scale = sv_mesh_get_analysis(to)->bounds.max.x / analysis->bounds.max.x;
    ck_assert_uint_eq(analysis->topology.boundary_loops, 26);
    sv_panel panel = panel_of(from);
    for (uint32_t i = 1; i < 26; i++) {
        sv_edge_list list = {i, analysis->loops[i].first_edge, 1, false, 0, 1};
        sv_vec3 start = sv_edge_list_point(&panel, &list, 0);
        assert_point(to, carry(from, to, list), 0, (sv_vec3){start.x * scale, start.y * scale, 0},
                     0.03 * scale * (analysis->bounds.max.x - analysis->bounds.min.x));
    }
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

START_TEST(an_end_on_a_notch_lands_on_it_and_far_ends_keep_their_shares) {
    sv_mesh *from = mesh_of(grid_data(20, 10));
    sv_mesh *to = mesh_of(grid_data(40, 20));
    sv_marked_mesh before = {from, NULL, (const uint32_t[]){5}, 0, 1};
    sv_marked_mesh after = {to, NULL, (const uint32_t[]){12}, 0, 1};
    sv_edge_list lists[] = {
        {0, 0, 5, false, 0, 1}, {0, 5, 1, false, 0, 0.5}, {0, 5, 10, false, 0.5, 1}};
    sv_edge_list carried[3];
    ck_assert_int_eq(sv_edge_lists_carry(&before, &after, lists, 3, NULL, carried, NULL, NULL),
                     SV_OK);
    ck_assert(carried[0].count == 12 && carried[0].end_t == 1);
    ck_assert(carried[1].first_edge == 12 && carried[1].start_t == 0 && carried[1].count == 1);
    assert_point(to, carried[2], carried[2].count, (sv_vec3){30, 0, 0}, 1e-9);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

START_TEST(another_shape_is_refused) {
    static const uint32_t CORNERS[] = {3, 6, 40};
    polygon other = disc(CORNERS[_i], 3);
    sv_mesh *from = fan_of(&RECTANGLE, 2, 0, false);
    sv_mesh *to = fan_of(&other, 1, 0, false);
    sv_edge_list list = {.count = 1, .end_t = 1};
    sv_edge_list carried;
    uint32_t failed = SV_NONE;
    ck_assert_int_eq(sv_edge_lists_carry(&(sv_marked_mesh){.mesh = from},
                                         &(sv_marked_mesh){.mesh = to}, &list, 1, NULL, &carried,
                                         &failed, NULL),
                     SV_NO_CORRESPONDENCE);
    ck_assert_uint_eq(failed, 0);
    sv_mesh_destroy(from);
    sv_mesh_destroy(to);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ends_keep_their_shares_and_still_touch, 0, 90);
    tcase_add_test(tests, a_wide_rectangle_that_becomes_tall_is_not_turned);
    tcase_add_loop_test(tests, a_whole_loop_without_corners_keeps_its_start, 0, 2);
    tcase_add_test(tests, the_same_triangles_keep_their_edges);
    tcase_add_test(tests, other_ripples_do_not_turn_a_piece);
    tcase_add_test(tests, each_hole_goes_to_the_hole_in_its_place);
    tcase_add_test(tests, an_end_on_a_notch_lands_on_it_and_far_ends_keep_their_shares);
    tcase_add_loop_test(tests, another_shape_is_refused, 0, 3);
}
