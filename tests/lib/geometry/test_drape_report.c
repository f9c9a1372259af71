/* What a drape says: its measures, warnings, previews and progress. Lengths are in metres. */
#include "support/fitting.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

static fitting room;

static void start(void) {
    fitting_start(&room, SV_UNIT_METRE);
}

static void finish(void) {
    fitting_clear(&room);
}

static void require_warning(const char *code, const uint32_t *panels, uint32_t panel_count) {
    for (uint32_t i = 0; i < sv_drape_warning_count(room.drape); i++) {
        if (strcmp(sv_drape_warning_code(room.drape, i), code) == 0) {
            uint32_t count;
            const uint32_t *got = sv_drape_warning_panels(room.drape, i, &count);
            ck_assert_uint_eq(count, panel_count);
            ck_assert(count == 0 || memcmp(got, panels, count * sizeof *got) == 0);
            ck_assert_str_ne(sv_drape_warning_detail(room.drape, i), "");
            return;
        }
    }
    ck_abort_msg("no %s among \"%s\"", code, fitting_warnings(&room));
}

static void add_square(sv_vec3 origin) {
    fitting_add_panel(&room, patch_data(1, 1, origin, (sv_vec3){0.4, 0, 0}, (sv_vec3){0, -0.4, 0}));
}

static void add_pinned_square(sv_vec3 origin) {
    add_square(origin);
    fitting_pin(&room, (table_span){room.table.panel_count - 1, 0, 1}, SV_PIN_PLACE);
}

/* Warnings */

START_TEST(too_tight_lists_the_stretched_panels) {
    add_pinned_square((sv_vec3){1, 1, 0});
    fitting_add_skirt(&room, 6, 2, 0.3);
    fitting_set_body(&room, turned_data((sv_vec2[]){{0.15, 0}, {0.15, 2}}, 2));
    fitting_drape(&room);
    require_warning("too_tight", (uint32_t[]){1, 2}, 2);
}
END_TEST

START_TEST(a_skirt_that_is_squeezed_off_the_top_of_the_body_is_reported) {
    fitting_add_skirt(&room, 6, 2, 0.3);
    fitting_set_body(&room, turned_data((sv_vec2[]){{0.15, 0}, {0.15, 1}}, 2));
    fitting_drape(&room);
    ck_assert_str_ne(fitting_warnings(&room), "");
}
END_TEST

START_TEST(a_skirt_that_is_wider_than_the_body_falls_off) {
    fitting_add_skirt(&room, 3, 1, 0.8);
    fitting_set_body(&room, turned_data((sv_vec2[]){{0.05, 0.3}, {0.05, 1}}, 2));
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "fell_off");
    require_warning("fell_off", (uint32_t[]){0, 1}, 2);
    ck_assert(!sv_drape_is_settled(room.drape));
}
END_TEST

START_TEST(a_loose_panel_beside_a_pinned_one_is_named_and_never_settles) {
    add_pinned_square((sv_vec3){0});
    add_square((sv_vec3){1, 0, 0});
    sv_garment garment = table_garment(&room.table);
    garment.panel_names = (const char *[]){"front", "100%s pocket"};
    ck_assert_int_eq(sv_drape_garment(&garment, room.options, NULL, &room.drape, NULL), SV_OK);
    ck_assert_str_eq(fitting_warnings(&room), "fell_off not_settled");
    require_warning("fell_off", (uint32_t[]){1}, 1);
    require_warning("not_settled", NULL, 0);
    ck_assert_ptr_nonnull(strstr(sv_drape_warning_detail(room.drape, 0), " \"100%s pocket\";"));
    ck_assert(!sv_drape_is_settled(room.drape));
}
END_TEST

/* An upright band of one row at z = 0, and a level one through it. Every vertex is pinned. */
static void add_crossed_bands(void) {
    fitting_add_panel(&room,
                      patch_data(2, 1, (sv_vec3){0}, (sv_vec3){0.8, 0, 0}, (sv_vec3){0, 0.4, 0}));
    fitting_add_panel(&room, patch_data(2, 1, (sv_vec3){0.13, 0.1, -0.2}, (sv_vec3){0.6, 0, 0},
                                        (sv_vec3){0, 0, 0.4}));
    fitting_pin(&room, (table_span){0, 0, 6}, SV_PIN_PLACE);
    fitting_pin(&room, (table_span){1, 0, 6}, SV_PIN_PLACE);
}

/* All five edges across the level band cross, and so do the upright's at x = 0.4 and 0.5. */
START_TEST(tangled_counts_each_edge_through_a_triangle_once) {
    add_crossed_bands();
    fitting_drape(&room);
    ck_assert_str_eq(fitting_warnings(&room), "tangled");
    require_warning("tangled", NULL, 0);
    ck_assert_uint_eq(sv_drape_count_self_crossings(room.drape), 7);
}
END_TEST

/* Measures */

static void require_strains(void) {
    const sv_sewn *sewn = sv_drape_sewn(room.drape);
    size_t count = 3 * (size_t)room.worn->triangle_count;
    double *strains = must_allocate(count, sizeof *strains);
    for (size_t t = 0; t < room.worn->triangle_count; t++) {
        sv_vec3 rest = sewn->rest_lengths[t];
        double largest = 0;
        for (size_t i = 0; i < 3; i++) {
            sv_vec3 a = room.worn->vertices[room.worn->triangles[t].v[i]];
            sv_vec3 b = room.worn->vertices[room.worn->triangles[t].v[(i + 1) % 3]];
            double length = hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
            strains[3 * t + i] = fabs(length / (double[]){rest.x, rest.y, rest.z}[i] - 1);
            largest = fmax(largest, strains[3 * t + i]);
        }
        ASSERT_NEAR(sv_drape_strains(room.drape)[t], largest, 1e-12);
    }
    qsort(strains, count, sizeof *strains, compare_doubles);
    ck_assert_double_gt(strains[count - 1], 1e-3);
    ASSERT_NEAR(sv_drape_strain_at(room.drape, 0), strains[0], 1e-12);
    ASSERT_NEAR(sv_drape_strain_at(room.drape, 0.5), strains[count / 2], 1e-12);
    ASSERT_NEAR(sv_drape_strain_at(room.drape, 1), strains[count - 1], 1e-12);
    free(strains);
}

/* From a point that is far from the ends of an upright prism with turned_data's eight sides. */
static double distance_to_prism(sv_vec3 point, double radius) {
    double x = fmax(fabs(point.x), fabs(point.z)) - radius;
    double z = fmin(fabs(point.x), fabs(point.z));
    sv_vec2 side = {-0.3 * radius, 0.7 * radius};
    double share = (x * side.x + z * side.y) / (side.x * side.x + side.y * side.y);
    share = fmin(fmax(share, 0), 1);
    return copysign(hypot(x - share * side.x, z - share * side.y), x * side.y - z * side.x);
}

START_TEST(strains_and_clearances_are_those_of_the_mesh) {
    fitting_add_skirt(&room, 5, 2, 0.85);
    fitting_pin(&room, (table_span){0, 7, 12}, SV_PIN_HEIGHT);
    fitting_set_body(&room, turned_data((sv_vec2[]){{0.15, 0}, {0.15, 1.5}}, 2));
    fitting_drape(&room);
    require_strains();
    for (uint32_t v = 0; v < room.worn->vertex_count; v++) {
        double distance = distance_to_prism(room.worn->vertices[v], 0.15);
        ASSERT_NEAR(sv_drape_clearances(room.drape)[v], distance, 1e-9);
        ck_assert_double_gt(distance, 0);
    }
    ck_assert_uint_eq(sv_drape_count_inside_body(room.drape), 0);
}
END_TEST

/* The body is so wide that the vertices inside it are still on their way out at the end. */
START_TEST(vertices_that_are_left_inside_the_body_are_counted) {
    fitting_add_panel(
        &room, patch_data(1, 1, (sv_vec3){0.01, 1, 0.02}, (sv_vec3){20, 0, 0}, (sv_vec3){0, 1, 0}));
    fitting_pin(&room, (table_span){0, 0, 4}, SV_PIN_PLACE);
    fitting_set_body(&room, turned_data((sv_vec2[]){{10, -20}, {10, 20}}, 2));
    fitting_drape(&room);
    ck_assert_uint_eq(sv_drape_count_inside_body(room.drape), 2);
    ASSERT_NEAR(sv_drape_clearances(room.drape)[0], distance_to_prism(room.worn->vertices[0], 10),
                1e-9);
    require_warning("too_tight", (uint32_t[]){0}, 1);
}
END_TEST

/* Progress */

typedef struct watcher {
    uint32_t calls, cancel_at; /* counted from 1 */
    uint32_t calls_in[SV_PHASE_MEASURING + 1];
    sv_phase phase;
    double fraction;
    uint32_t previews, previewed_count;
    sv_vec3 first_seen, last_seen; /* of vertex 1 */
} watcher;

static bool watch(void *context, sv_phase phase, double fraction) {
    watcher *seen = context;
    REQUIRE(phase >= seen->phase && fraction >= seen->fraction && fraction <= 1,
            "the progress went from %g to %g", seen->fraction, fraction);
    seen->phase = phase;
    seen->fraction = fraction;
    seen->calls_in[phase]++;
    return ++seen->calls != seen->cancel_at;
}

static void watch_preview(void *context, const sv_vec3 *vertices, uint32_t count) {
    watcher *seen = context;
    seen->first_seen = seen->previews++ == 0 ? vertices[1] : seen->first_seen;
    seen->last_seen = vertices[1];
    seen->previewed_count = count;
}

static void attach(watcher *seen) {
    ck_assert_int_eq(sv_job_create(&room.job, NULL), SV_OK);
    sv_job_set_callback(room.job, watch, seen);
}

START_TEST(previews_run_from_the_placed_panels_to_the_result_and_change_nothing) {
    fitting_add_skirt(&room, 4, 2, 0.55);
    fitting_set_body(&room, cone_data());
    fitting_drape(&room);
    sv_vec3 end = room.worn->vertices[1];
    watcher seen = {0};
    attach(&seen);
    sv_drape_options_set_preview(room.options, watch_preview, &seen);
    fitting_drape(&room);
    ASSERT_VEC3(room.worn->vertices[1], end.x, end.y, end.z, 0);
    ASSERT_VEC3(seen.first_seen, -0.1375, 0.55, 0.2, 1e-12);
    ASSERT_VEC3(seen.last_seen, end.x, end.y, end.z, 1e-3);
    ck_assert_uint_eq(seen.previewed_count, room.worn->vertex_count);
    ck_assert_uint_gt(seen.calls_in[SV_PHASE_CLOSING], 10);
    ck_assert_uint_gt(seen.calls_in[SV_PHASE_SETTLING], 10);
    ck_assert_uint_gt(seen.calls_in[SV_PHASE_MEASURING], 0);
}
END_TEST

static void require_cancelled_at(watcher *seen, uint32_t call) {
    *seen = (watcher){.cancel_at = call};
    REQUIRE(fitting_try(&room) == SV_CANCELLED && room.drape == NULL && seen->calls == call,
            "cancelling at callback %u ended after %u", call, seen->calls);
}

START_TEST(every_callback_can_cancel) {
    fitting_add_panel(&room,
                      patch_data(1, 1, (sv_vec3){0}, (sv_vec3){1, 0, 0}, (sv_vec3){0, -1, 0}));
    fitting_pin(&room, (table_span){0, 0, 1}, SV_PIN_PLACE);
    watcher seen = {0};
    attach(&seen);
    fitting_drape(&room);
    for (uint32_t call = seen.calls; call > 0; call--) {
        require_cancelled_at(&seen, call);
    }
}
END_TEST

START_TEST(preparing_a_large_body_and_closing_can_be_cancelled) {
    fitting_add_skirt(&room, 4, 2, 0.55);
    watcher seen = {0};
    attach(&seen);
    uint32_t calls[2] = {0};
    for (int has_body = 0; has_body < 2; has_body++) {
        if (has_body) {
            fitting_set_body(
                &room, patch_data(70, 70, (sv_vec3){0}, (sv_vec3){1, 0, 0}, (sv_vec3){0, 0.4, 1}));
        }
        seen = (watcher){0};
        for (uint32_t call = 1; seen.calls_in[SV_PHASE_CLOSING] < 3; call++) {
            require_cancelled_at(&seen, call);
        }
        calls[has_body] = seen.calls_in[SV_PHASE_SEWING];
    }
    ck_assert_uint_gt(calls[0], 2); /* the weld's own stages */
    ck_assert_uint_gt(calls[1], calls[0] + 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, too_tight_lists_the_stretched_panels);
    tcase_add_test(tests, a_skirt_that_is_squeezed_off_the_top_of_the_body_is_reported);
    tcase_add_test(tests, a_skirt_that_is_wider_than_the_body_falls_off);
    tcase_add_test(tests, a_loose_panel_beside_a_pinned_one_is_named_and_never_settles);
    tcase_add_test(tests, tangled_counts_each_edge_through_a_triangle_once);
    tcase_add_test(tests, strains_and_clearances_are_those_of_the_mesh);
    tcase_add_test(tests, vertices_that_are_left_inside_the_body_are_counted);
    tcase_add_test(tests, previews_run_from_the_placed_panels_to_the_result_and_change_nothing);
    tcase_add_test(tests, every_callback_can_cancel);
    tcase_add_test(tests, preparing_a_large_body_and_closing_can_be_cancelled);
}
