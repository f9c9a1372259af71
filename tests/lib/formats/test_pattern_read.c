/* Reading whole patterns: GarmentCode designs, and what every format shares. */
#include "support/mesh_files.h"
#include "support/suite.h"

#include <selvage/pattern.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POUCH "../fuzz/patterns/garmentcode/pouch.json"

static sv_pattern_options *options;
static sv_error error;

static void create_options(void) {
    ck_assert_int_eq(sv_pattern_options_create(&options, NULL), SV_OK);
}

static void destroy_options(void) {
    sv_pattern_options_destroy(options);
}

/* Reads a sample with the first `old` replaced. */
static sv_status read_edited(const char *sample, const char *old, const char *new, sv_job *job,
                             sv_pattern **pattern) {
    sv_span file = load_sample(sample);
    const char *at = strstr(file.start, old);
    ck_assert_ptr_nonnull(at);
    size_t capacity = file.size + strlen(new) + 1;
    char *text = malloc(capacity);
    ck_assert_ptr_nonnull(text);
    int size = snprintf(text, capacity, "%.*s%s%s", (int)(at - file.start), file.start, new,
                        at + strlen(old));
    sv_status status = sv_pattern_read(text, (size_t)size, options, job, pattern, &error);
    free(text);
    free((char *)file.start);
    return status;
}

static sv_pattern *must_read(const char *sample, const char *old, const char *new) {
    sv_pattern *pattern;
    REQUIRE(read_edited(sample, old, new, NULL, &pattern) == SV_OK, "%s", error.message);
    return pattern;
}

static const sv_mesh *mesh_of(const sv_pattern *pattern, uint32_t piece) {
    return sv_piece_mesh(sv_pattern_piece(pattern, piece));
}

static bool runs_anticlockwise(const sv_mesh *mesh) {
    const sv_mesh_data *data = sv_mesh_get_data(mesh);
    sv_vec3 a = data->vertices[data->triangles[0].v[0]];
    sv_vec3 b = data->vertices[data->triangles[0].v[1]];
    sv_vec3 c = data->vertices[data->triangles[0].v[2]];
    return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

START_TEST(a_design_keeps_its_curves_and_winding) {
    sv_pattern *pattern = must_read(POUCH, "", "");
    ck_assert_int_eq(sv_pattern_get_format(pattern), SV_PATTERN_GARMENTCODE);
    ck_assert_str_eq(sv_piece_name(sv_pattern_piece(pattern, 1)), "back");
    /* The polygons, a circle's segment of 57.95, parabolas of 19.2 and 19.33, and a cubic's. */
    ASSERT_NEAR(sv_mesh_get_analysis(mesh_of(pattern, 0))->area, 464 + 57.95 + 19.2, 2.7);
    ASSERT_NEAR(sv_mesh_get_analysis(mesh_of(pattern, 1))->area, 456 + 19.33 + 52.49, 2.6);
    ck_assert(runs_anticlockwise(mesh_of(pattern, 0)) && !runs_anticlockwise(mesh_of(pattern, 1)));
    sv_pattern_destroy(pattern);
}

START_TEST(stitches_become_seams_whose_vertices_meet) {
    sv_pattern *pattern = must_read(POUCH, "", "");
    uint32_t panel_count;
    uint32_t count;
    const sv_panel *panels = sv_pattern_panels(pattern, &panel_count);
    const sv_seam *seams = sv_pattern_seams(pattern, &count);
    ck_assert_uint_eq(count, 4);
    for (uint32_t i = 0; i < count; i++) {
        sv_stitching stitching;
        ck_assert_int_eq(sv_seam_stitch(panels, panel_count, &seams[i], 99, &stitching, NULL),
                         SV_OK);
        ck_assert_uint_eq(stitching.stitch_count, seams[i].a.lists->run.count + 1);
        ck_assert_uint_eq(stitching.stitch_count, seams[i].b.lists->run.count + 1);
        ck_assert(seams[i].flip == (i < 3));
        sv_stitching_free(&stitching);
    }
    const sv_edge_list *side = &seams[3].a.lists->run;
    ASSERT_VEC3(sv_edge_list_point(&panels[0], side, 0), 0, 104, 10, 1e-9);
    ASSERT_VEC3(sv_edge_list_point(&panels[0], side, side->count), 0, 80, 10, 1e-9);
    sv_pattern_destroy(pattern);
}

START_TEST(placements_turn_about_x_first_and_follow_the_unit) {
    sv_pattern_options_set_unit(options, SV_UNIT_MILLIMETRE);
    sv_pattern *pattern = must_read(POUCH, "[5, 0, 0]", "[90, 90, 0]");
    uint32_t count;
    const sv_panel *back = &sv_pattern_panels(pattern, &count)[1];
    ck_assert(sv_pattern_is_placed(pattern));
    ASSERT_VEC3(sv_transform_point(&back->transform, (sv_vec3){1, 2, 0}), 2, 800, -101, 1e-9);
    const uint32_t *corners = sv_piece_corners(sv_pattern_piece(pattern, 1), &count);
    const sv_mesh_data *data = sv_mesh_get_data(back->mesh);
    ASSERT_VEC3(data->vertices[corners[2]], 180, 240, 0, 1e-9);
    ASSERT_NEAR(data->uvs[corners[2]].y, 0.24, 1e-12);
    sv_pattern_destroy(pattern);
}

START_TEST(a_stitch_on_an_edge_of_no_length_is_left_out) {
    sv_pattern *pattern = must_read(POUCH, "[10, 16]", "[12, 24]");
    uint32_t count;
    const sv_seam *seams = sv_pattern_seams(pattern, &count);
    ck_assert_uint_eq(count, 3);
    ck_assert_uint_eq(seams[2].a.lists->run.count, 12);
    ck_assert_str_eq(sv_pattern_warning_code(pattern, 0), "stitch_ignored");
    sv_pattern_destroy(pattern);
}

static const struct {
    const char *old, *new;
    sv_status status;
    const char *words;
} FAULTS[] = {
    {"units_in_meter", "other", SV_UNIT_NEEDED, "unit"},
    {"100 }", "0 }", SV_INVALID_PATTERN, "units_in_meter"},
    {"100 }", "0.01 }", SV_TOO_LARGE, "triangles"},
    {"[10, 16]", "[10, -16]", SV_INVALID_PATTERN, "piece \"front\": the outline crosses"},
    {"[10, 16]", "[10, NaN]", SV_INVALID_PATTERN, "piece \"front\": a vertex"},
    {"[10, 16]", "[10, 1e300]", SV_INVALID_PATTERN, "1,000 km"},
    {"[0, 80, 10]", "[0, 1e300, 10]", SV_INVALID_PATTERN, "1,000 km"},
    {"[0, 80, 10]", "[0, 80]", SV_INVALID_PATTERN, "translation"},
    {"[3, 4]", "[2, 4]", SV_INVALID_PATTERN, "open"},
    {"[6, 0]", "[6, 1]", SV_INVALID_PATTERN, "open"},
    {"[6, 0]", "[6, 7]", SV_INVALID_PATTERN, "endpoints"},
    {"circle", "spiral", SV_INVALID_PATTERN, "curvature"},
    {"\"back\": {", "\"front\": {", SV_INVALID_PATTERN, "same name"},
    {"\"back\": {", "\"rear\": {", SV_INVALID_PATTERN, "stitch 0: there is no panel \"back\""},
    {"\"edge\": 6", "\"edge\": 7", SV_INVALID_PATTERN, "panel \"front\" has no edge 7"},
    {"right_wrong", "inside_out", SV_INVALID_PATTERN, "stitch 3"},
    {"\"stitches\": [", "\"stitches\": ", SV_INVALID_PATTERN, "not valid JSON"},
    {"{", "// A pouch\n{", SV_INVALID_PATTERN, "comment"},
    {"\"pattern\"", "\"mesh\"", SV_UNKNOWN_FORMAT, "not a pattern"},
};

START_TEST(a_fault_is_named) {
    sv_pattern *pattern;
    ck_assert_int_eq(read_edited(POUCH, FAULTS[_i].old, FAULTS[_i].new, NULL, &pattern),
                     FAULTS[_i].status);
    ck_assert_int_eq(error.status, FAULTS[_i].status);
    REQUIRE(strstr(error.message, FAULTS[_i].words) != NULL, "%s", error.message);
}

typedef struct progress {
    int calls_left;
    double fraction;
} progress;

static bool count_down(void *context, sv_phase phase, double fraction) {
    (void)phase;
    progress *seen = context;
    ck_assert(seen->calls_left > 0 && fraction >= seen->fraction && fraction <= 1);
    seen->fraction = fraction;
    return --seen->calls_left > 0;
}

START_TEST(reading_can_be_cancelled_at_every_report) {
    sv_job *job;
    sv_pattern *pattern;
    ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
    sv_status status = SV_CANCELLED;
    int calls = 0;
    while (status == SV_CANCELLED) {
        progress seen = {.calls_left = ++calls};
        sv_job_set_callback(job, count_down, &seen);
        status = read_edited(POUCH, "", "", job, &pattern);
        ck_assert_int_eq(status, seen.calls_left == 0 ? SV_CANCELLED : SV_OK);
    }
    ck_assert_int_gt(calls, 4);
    sv_pattern_destroy(pattern);
    sv_job_destroy(job);
}

#define BIB "../fuzz/patterns/dxf/graded.dxf"

static const struct {
    const char *quantity;
    const char *panels; /* "m" for each that is mirrored */
} QUANTITIES[] = {
    {"0,0", ""}, {"1,1", "-m"}, {"3,1", "-m--"}, {"0,2", "mm"}, {"9,9", "-m-m-m-m-m-m-m-m-m"}};

static sv_box world_box(const sv_panel *panel) {
    sv_box box = sv_mesh_get_analysis(panel->mesh)->bounds;
    sv_vec3 a = sv_transform_point(&panel->transform, box.min);
    sv_vec3 b = sv_transform_point(&panel->transform, box.max);
    return (sv_box){{fmin(a.x, b.x), a.y, a.z}, {fmax(a.x, b.x), b.y, b.z}};
}

START_TEST(a_quantity_makes_panels_that_lie_apart_and_face_up) {
    sv_pattern *pattern = must_read(BIB, "1,1", QUANTITIES[_i].quantity);
    uint32_t count;
    const sv_panel *panels = sv_pattern_panels(pattern, &count);
    ck_assert_uint_eq(count, strlen(QUANTITIES[_i].panels));
    for (uint32_t i = 0; i < count; i++) {
        ck_assert(panels[i].transform.mirrored == (QUANTITIES[_i].panels[i] == 'm'));
        ck_assert(runs_anticlockwise(panels[i].mesh) && panels[i].transform.matrix[10] == 1);
        for (uint32_t k = 0; k < i; k++) {
            sv_box a = world_box(&panels[k]);
            sv_box b = world_box(&panels[i]);
            ck_assert(a.max.x < b.min.x || b.max.y < a.min.y);
        }
    }
    sv_pattern_destroy(pattern);
}

START_TEST(every_size_has_its_corners_in_the_same_order) {
    sv_pattern_options_set_cut_line(options, true);
    sv_pattern_options_set_size(options, _i == 0 ? "S" : "M");
    sv_pattern *pattern = must_read(BIB, "", "");
    double width = 12 + _i;
    const sv_vec2 wanted[] = {{width, 0}, {width, 20},  {6, 24},
                              {-6, 24},   {-width, 20}, {-width, 0}};
    uint32_t count;
    const uint32_t *corners = sv_piece_corners(sv_pattern_piece(pattern, 0), &count);
    ck_assert_uint_ge(count, 6);
    for (size_t i = 0; i < 6; i++) {
        sv_vec3 corner = sv_mesh_get_data(mesh_of(pattern, 0))->vertices[corners[i]];
        ASSERT_VEC3(corner, wanted[i].x, wanted[i].y, 0, 1e-9);
    }
    sv_pattern_destroy(pattern);
}

/* After the rotation, the two runs along the left edge differ only by rounding. */
START_TEST(an_outline_that_runs_along_itself_is_refused) {
    const char *file =
        "<svg xmlns='http://www.w3.org/2000/svg' width='600mm' viewBox='0 0 300 200'>"
        "<path id='yoke' transform='translate(5 5) rotate(3)' "
        "d='M0 0h100v60Q50 80 0 60zv20H20z'/></svg>";
    sv_pattern *pattern;
    sv_pattern_options_set_spacing(options, 5);
    ck_assert_int_eq(sv_pattern_read(file, strlen(file), options, NULL, &pattern, &error),
                     SV_INVALID_PATTERN);
    ck_assert_ptr_nonnull(strstr(error.message, "piece \"yoke\": the outline runs along itself"));
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, create_options, destroy_options);
    tcase_add_test(tests, a_design_keeps_its_curves_and_winding);
    tcase_add_test(tests, stitches_become_seams_whose_vertices_meet);
    tcase_add_test(tests, placements_turn_about_x_first_and_follow_the_unit);
    tcase_add_test(tests, a_stitch_on_an_edge_of_no_length_is_left_out);
    ADD_TABLE_TEST(tests, a_fault_is_named, FAULTS);
    tcase_add_test(tests, an_outline_that_runs_along_itself_is_refused);
    tcase_add_test(tests, reading_can_be_cancelled_at_every_report);
    ADD_TABLE_TEST(tests, a_quantity_makes_panels_that_lie_apart_and_face_up, QUANTITIES);
    tcase_add_loop_test(tests, every_size_has_its_corners_in_the_same_order, 0, 2);
}
