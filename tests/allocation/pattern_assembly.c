/* The steps from a drawing to a meshed pattern, and meshing a caller's own outline. */
#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/mesh_files.h"

#include <selvage/outline.h>
#include <selvage/pattern.h>

#include <stdlib.h>

static void digest_add_piece(digest *answer, const sv_piece *piece) {
    uint32_t count;
    digest_add_mesh_data(answer, sv_mesh_get_data(sv_piece_mesh(piece)));
    const uint32_t *corners = sv_piece_corners(piece, &count);
    digest_add(answer, corners, count, sizeof *corners);
    const uint32_t *notches = sv_piece_notches(piece, &count);
    digest_add(answer, notches, count, sizeof *notches);
    for (uint32_t i = 0; i < sv_piece_line_count(piece); i++) {
        const sv_vec3 *points = sv_piece_line(piece, i, &count);
        digest_add(answer, points, count, sizeof *points);
    }
}

static sv_status read_pattern(const void *input, digest *answer, sv_error *error) {
    const sv_span *file = input;
    sv_pattern_options *options = NULL;
    sv_pattern *pattern = NULL;
    sv_status status = sv_pattern_options_create(&options, error);
    if (status == SV_OK) {
        sv_pattern_options_set_spacing(options, 10);
        sv_pattern_options_set_cut_line(options, true);
        status = sv_pattern_read(file->start, file->size, options, NULL, &pattern, error);
    }
    for (uint32_t i = 0; status == SV_OK && i < sv_pattern_piece_count(pattern); i++) {
        digest_add_piece(answer, sv_pattern_piece(pattern, i));
    }
    sv_pattern_destroy(pattern);
    sv_pattern_options_destroy(options);
    return status;
}

static const char *const FILES[] = {
    "../fuzz/patterns/garmentcode/pouch.json", "../fuzz/patterns/svg/editor.svg",
    "../fuzz/patterns/svg/parts.svg", "../fuzz/patterns/dxf/graded.dxf"};

START_TEST(assembling_a_pattern) {
    sv_span file = load_sample(FILES[_i]);
    sweep(read_pattern, &file);
    free((char *)file.start);
}

/* The hole lies so close to the bend at (4, -0.2) that it crosses the first division's chord. */
static const sv_vec2 OUTER[] = {{0, 0}, {4, -0.2}, {9, 0}, {9, 9}, {4, 9}, {0, 9}};

static sv_status mesh_outline(const void *input, digest *answer, sv_error *error) {
    sv_outline *outline = NULL;
    sv_mesh_data data;
    sv_status status = sv_outline_create(3, &outline, error);
    status = status == SV_OK ? sv_outline_add_ring(outline, OUTER, NULL, 6, error) : status;
    status = status == SV_OK ? sv_outline_add_ring(outline, input, NULL, 3, error) : status;
    status = status == SV_OK ? sv_outline_mesh(outline, 999, NULL, &data, NULL, error) : status;
    if (status == SV_OK) {
        digest_add_mesh_data(answer, &data);
        sv_mesh_data_free(&data);
    }
    sv_outline_destroy(outline);
    return status;
}

START_TEST(meshing_an_outline) {
    static const sv_vec2 points[] = {{4, -0.195}, {5, 2}, {3, 2}};
    sweep(mesh_outline, points);
}

void add_pattern_assembly_sweeps(TCase *tests) {
    ADD_TABLE_TEST(tests, assembling_a_pattern, FILES);
    tcase_add_test(tests, meshing_an_outline);
}
