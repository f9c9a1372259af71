#include "support/random.h"
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <selvage/find_seams.h>
#include <selvage/pieces.h>

#include <stdlib.h>

static const double TURN = 6.283185307179586;

static sewing_table table;
static sv_found_seams *found;
static const sv_seam *seams;

static void clear(void) {
    sv_found_seams_destroy(found);
    found = NULL;
    table_clear(&table);
}

static sv_status try_finding(double max_gap, uint32_t max_seams, sv_job *job) {
    sv_garment garment = {table.panels, NULL, table.panel_count, table.seams, table.seam_count};
    sv_found_seams_destroy(found);
    return sv_seams_find(&garment, max_gap, max_seams, job, &found, &table.error);
}

static uint32_t find_within(double max_gap) {
    REQUIRE(try_finding(max_gap, 1000, NULL) == SV_OK, "%s", table.error.message);
    uint32_t count = 0;
    seams = sv_found_seams_get(found, &count);
    return count;
}

static uint32_t find(void) {
    return find_within(SV_GAP_FROM_EDGES);
}

static void add_unwelded(sv_mesh_data *data) {
    sv_mesh **mesh = &table.meshes[table.panel_count];
    sv_mesh_options options = {{SV_WELD_NONE, 0}};
    ck_assert_int_eq(sv_mesh_adopt(data, &options, mesh, NULL), SV_OK);
    table.panels[table.panel_count++] = panel_of(*mesh);
}

/* A negative width turns the panel's front to -z. */
static void add_grid(uint32_t columns, uint32_t rows, sv_vec2 size, sv_vec3 origin) {
    sv_mesh_data data = grid_data(columns, rows);
    for (sv_vec3 *v = data.vertices; v < data.vertices + data.vertex_count; v++) {
        *v = (sv_vec3){origin.x + v->x * size.x / columns, origin.y + v->y * size.y / rows,
                       origin.z};
    }
    add_unwelded(&data);
}

static void add_square(double x, double y, double z) {
    add_grid(4, 4, (sv_vec2){4, 4}, (sv_vec3){x, y, z});
}

static double length_of(sv_seam_side side) {
    return sv_edge_list_length(&table.panels[side.lists->panel], &side.lists->run);
}

/* Sews what is found together with the table's own seams, which fails if any overlap. */
static void assert_sews_into(int euler, uint32_t openings) {
    uint32_t count = find();
    sv_seam *all = must_allocate(count + table.seam_count, sizeof *all);
    for (uint32_t i = 0; i < count + table.seam_count; i++) {
        all[i] = i < count ? seams[i] : table.seams[i - count];
    }
    sv_garment garment = {table.panels, NULL, table.panel_count, all, count + table.seam_count};
    sv_sewn sewn;
    sv_sew_options options = {SV_SEW_WELD, true, SV_MAX_TRIANGLES};
    REQUIRE(sv_sew(&garment, &options, &sewn, &table.error) == SV_OK, "%s", table.error.message);
    sewn_measures got = measure_sewn(&sewn);
    REQUIRE(got.euler == euler && got.opening_count == openings && got.components == 1,
            "Euler number %d, %u openings, %u components", got.euler, got.opening_count,
            got.components);
    ck_assert_uint_eq(got.inconsistent_edges + got.crowded_edges, 0);
    sv_sewn_free(&sewn);
    sv_found_seams *again = NULL;
    ck_assert_int_eq(sv_seams_find(&garment, SV_GAP_FROM_EDGES, 0, NULL, &again, NULL), SV_OK);
    sv_found_seams_destroy(again);
    free(all);
}

START_TEST(the_longer_border_is_trimmed) {
    add_grid(2, 3, (sv_vec2){6, 6}, (sv_vec3){0, 0, 0});
    add_grid(2, 5, (sv_vec2){6, 4}, (sv_vec3){6.01, 1, 0});
    ck_assert_uint_eq(find(), 1);
    ck_assert(seams->flip);
    ASSERT_VEC3(sv_edge_list_point(table.panels, &seams->a.lists->run, 0), 6, 1, 0, 1e-12);
    ASSERT_NEAR(length_of(seams->a), 4, 1e-12);
    ASSERT_NEAR(length_of(seams->b), 4, 1e-12);
    ck_assert_uint_eq(find_within(0.009), 0);
}
END_TEST

START_TEST(the_default_gap_is_a_quarter_of_an_edge) {
    add_square(0, 0, 0);
    add_square(4.24, 0, 0);
    add_square(8.5, 0, 0);
    ck_assert_uint_eq(find(), 1);
    ck_assert_uint_eq(find_within(0.3), 2);
    ck_assert_uint_eq(find_within(1e9), 2);
}
END_TEST

START_TEST(a_touch_at_a_corner_is_no_seam) {
    add_square(0, 0, 0);
    add_square(4, 4, 0);
    add_square(-4, 3.9, 0);
    ck_assert_uint_eq(find(), 0);
}
END_TEST

START_TEST(borders_that_part_gradually_are_no_seam) {
    add_square(0, 0, 0);
    sv_mesh_data data = grid_data(4, 4);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v].x += 4 + 0.11 * data.vertices[v].y;
    }
    add_unwelded(&data);
    ck_assert_uint_eq(find(), 0);
    ck_assert_uint_eq(find_within(0.5), 1);
}
END_TEST

START_TEST(a_strap_is_not_sewn_to_itself) {
    add_grid(1, 4, (sv_vec2){0.1, 4}, (sv_vec3){4, 0, 0});
    ck_assert_uint_eq(find(), 0);
    add_square(0, 0, 0);
    add_square(4.1, 0, 0);
    ck_assert_uint_eq(find(), 2);
    assert_sews_into(1, 1);
}
END_TEST

/* The lining faces outward, or else the body. */
START_TEST(layers_keep_to_themselves) {
    add_square(0, 0, 0);
    add_square(4, 0, 0);
    for (int i = 0; i < 2; i++) {
        add_grid(4, 4, (sv_vec2){_i == 0 ? 4 : -4, 4}, (sv_vec3){4 * (i + _i), 0, -0.05});
    }
    ck_assert_uint_eq(find(), 2);
    ck_assert_uint_eq(seams[0].b.lists->panel, 1);
    ck_assert_uint_eq(seams[1].a.lists->panel, 2);
}
END_TEST

START_TEST(a_front_and_a_back_are_sewn_right_round) {
    add_square(0, 0, 0);
    add_grid(3, 5, (sv_vec2){-4, 4}, (sv_vec3){4, 0, -0.05});
    ck_assert_uint_eq(find(), 1);
    assert_sews_into(2, 0);
}
END_TEST

START_TEST(a_closed_dart_is_one_seam) {
    sv_mesh_data data = grid_data(4, 4);
    data.vertices = realloc(data.vertices, 27 * sizeof *data.vertices);
    data.vertices[data.vertex_count++] = data.vertices[2];
    data.vertices[data.vertex_count++] = data.vertices[7];
    for (sv_triangle *t = data.triangles; t < data.triangles + data.triangle_count; t++) {
        double x = data.vertices[t->v[0]].x + data.vertices[t->v[1]].x + data.vertices[t->v[2]].x;
        for (int k = 0; k < 3 && x > 6; k++) {
            t->v[k] = t->v[k] == 2 ? 25 : t->v[k] == 7 ? 26 : t->v[k];
        }
    }
    add_unwelded(&data);
    add_grid(3, 1, (sv_vec2){4, 1}, (sv_vec3){0, -1, 0});
    ck_assert_uint_eq(find(), 3);
    assert_sews_into(1, 1);
}
END_TEST

START_TEST(what_is_sewn_is_left_out) {
    add_square(0, 0, 0);
    add_square(4, 0, 0);
    table_join(&table, (table_span){0, 5.3, 6.1}, (table_span){1, 14.7, 13.9});
    ck_assert_uint_eq(find(), 2);
    ASSERT_NEAR(length_of(seams[0].a), 1.3, 1e-12);
    ASSERT_NEAR(length_of(seams[1].b), 1.9, 1e-12);
    assert_sews_into(1, 1);
}
END_TEST

static bool cancel(void *context, sv_phase phase, double fraction) {
    (void)fraction;
    return phase != *(sv_phase *)context;
}

START_TEST(the_search_is_bounded) {
    add_square(0, 0, 0);
    add_square(4, 0, 0);
    ck_assert_int_eq(try_finding(-2, 1, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(try_finding(NAN, 1, NULL), SV_INVALID_ARGUMENT);
    ck_assert_int_eq(try_finding(0, 0, NULL), SV_TOO_LARGE);
    sv_job *job = NULL;
    ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
    for (sv_phase phase = SV_PHASE_TOPOLOGY; phase <= SV_PHASE_STITCHING; phase++) {
        sv_job_set_callback(job, cancel, &phase);
        ck_assert_int_eq(try_finding(0, 1, job), SV_CANCELLED);
    }
    sv_job_destroy(job);
    while (table.panel_count < TABLE_ROOM) {
        add_grid(200, 1, (sv_vec2){200, 1}, (sv_vec3){0, 0, 0});
    }
    ck_assert_int_eq(try_finding(0, 1000, NULL), SV_TOO_LARGE);
}
END_TEST

/* A vase whose radius is about 4. */
static sv_vec3 on_vase(double turns, double height) {
    double radius = 4 + 0.5 * sin(height / 2);
    return (sv_vec3){radius * cos(TURN * turns), radius * sin(TURN * turns), height};
}

/* One piece of a band of the vase, with its own edge lengths and a little noise. Its ends are in
 * twelfths of a turn. */
static void add_brick(random_source *random, uint32_t band, uint32_t from, uint32_t width) {
    uint32_t columns = 2 * width + random_below(random, 3 * width);
    uint32_t rows = 3 + random_below(random, 5);
    sv_mesh_data data = grid_data(columns, rows);
    for (sv_vec3 *v = data.vertices; v < data.vertices + data.vertex_count; v++) {
        sv_vec3 point = on_vase((from + v->x * width / columns) / 12, 3 * (band + v->y / rows));
        sv_vec3 noise = random_point(random, 0.01);
        *v = (sv_vec3){point.x + noise.x, point.y + noise.y, point.z + noise.z};
    }
    add_unwelded(&data);
}

START_TEST(pieces_that_are_meshed_apart_make_the_whole) {
    random_source random = {(uint64_t)_i};
    for (uint32_t band = 0; band < 3; band++) {
        uint32_t start = random_below(&random, 12);
        for (uint32_t done = 0, width = 0; done < 12; done += width) {
            width = 1 + random_below(&random, 12 - done);
            add_brick(&random, band, start + done, width);
        }
    }
    assert_sews_into(0, 2);
}
END_TEST

/* Each run of triangles goes to one of a few parts, so the pieces are jagged, have holes, and touch
 * themselves at vertices. */
START_TEST(a_mesh_that_is_cut_at_random_is_recovered) {
    static char *const NAMES[] = {"a", "b", "c", "d"};
    random_source random = {(uint64_t)_i};
    sv_mesh_data data = grid_data(16, 6);
    for (sv_vec3 *v = data.vertices; v < data.vertices + data.vertex_count; v++) {
        *v = on_vase(v->x / 16, 1.5 * v->y);
    }
    data.parts = must_allocate(data.triangle_count, sizeof *data.parts);
    for (uint32_t first = 0, count = 0; first < data.triangle_count; first += count) {
        count = 1 + random_below(&random, 30);
        count = count < data.triangle_count - first ? count : data.triangle_count - first;
        data.parts[data.part_count++] = (sv_part){NAMES[random_below(&random, 4)], first, count};
    }
    sv_pieces *pieces = NULL;
    ck_assert_int_eq(sv_pieces_split(&data, TABLE_ROOM, NULL, &pieces, NULL), SV_OK);
    for (uint32_t i = 0; i < sv_pieces_count(pieces); i++) {
        add_unwelded(sv_pieces_data(pieces, i));
    }
    sv_pieces_destroy(pieces);
    data.part_count = 0;
    sv_mesh_data_free(&data);
    assert_sews_into(0, 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, clear);
    tcase_add_test(tests, the_longer_border_is_trimmed);
    tcase_add_test(tests, the_default_gap_is_a_quarter_of_an_edge);
    tcase_add_test(tests, a_touch_at_a_corner_is_no_seam);
    tcase_add_test(tests, borders_that_part_gradually_are_no_seam);
    tcase_add_test(tests, a_strap_is_not_sewn_to_itself);
    tcase_add_loop_test(tests, layers_keep_to_themselves, 0, 2);
    tcase_add_test(tests, a_front_and_a_back_are_sewn_right_round);
    tcase_add_test(tests, a_closed_dart_is_one_seam);
    tcase_add_test(tests, what_is_sewn_is_left_out);
    tcase_add_test(tests, the_search_is_bounded);
    tcase_add_loop_test(tests, pieces_that_are_meshed_apart_make_the_whole, 0, 60);
    tcase_add_loop_test(tests, a_mesh_that_is_cut_at_random_is_recovered, 0, 60);
}
