/* Fuzzes the pattern reader that this program is named after. Whatever it accepts must be sound
 * meshes within the limit, with their marks on the boundary and seams that fit them. */
#include "fuzz/fuzz.h"

#include <selvage/pattern.h>

#include <errno.h>
#include <string.h>

enum {
    MAX_TRIANGLES = 3000
};

static void require_utf8(const char *text, const char *claim) {
    sv_span span = {text, strlen(text)};
    fuzz_require(sv_utf8_valid_prefix(span) == span.size, claim, span);
}

static void check_marks(const sv_mesh *mesh, const uint32_t *vertices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fuzz_require(sv_place_check(mesh, sv_place_at_vertex(vertices[i]), NULL) == SV_OK,
                     "a corner or notch is on the boundary", (sv_span){0});
    }
}

static uint32_t check_piece(const sv_piece *piece) {
    const sv_mesh *mesh = sv_piece_mesh(piece);
    const sv_topology *topology = &sv_mesh_get_analysis(mesh)->topology;
    fuzz_require(topology->non_manifold_edges == 0 && topology->inconsistent_edges == 0,
                 "a piece is a manifold with one front", (sv_span){0});
    require_utf8(sv_piece_name(piece), "a name is UTF-8");
    uint32_t count;
    const uint32_t *corners = sv_piece_corners(piece, &count);
    check_marks(mesh, corners, count);
    const uint32_t *notches = sv_piece_notches(piece, &count);
    check_marks(mesh, notches, count);
    return sv_mesh_get_data(mesh)->triangle_count;
}

static void check_pattern(const sv_pattern *pattern) {
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < sv_pattern_piece_count(pattern); i++) {
        triangles += check_piece(sv_pattern_piece(pattern, i));
    }
    fuzz_require(triangles <= MAX_TRIANGLES, "the limit holds", (sv_span){0});
    for (uint32_t i = 0; i < sv_pattern_warning_count(pattern); i++) {
        require_utf8(sv_pattern_warning_detail(pattern, i), "a warning is UTF-8");
    }
    uint32_t panel_count;
    uint32_t seam_count;
    const sv_panel *panels = sv_pattern_panels(pattern, &panel_count);
    const sv_seam *seams = sv_pattern_seams(pattern, &seam_count);
    for (uint32_t i = 0; i < 2 * seam_count; i++) {
        const sv_seam_list *list = i % 2 == 0 ? seams[i / 2].a.lists : seams[i / 2].b.lists;
        fuzz_require(list->panel < panel_count &&
                         sv_edge_list_check(panels[list->panel].mesh, &list->run, NULL) == SV_OK,
                     "a seam's list fits its panel", (sv_span){0});
    }
}

/* The file's size chooses the line and the unit, so that the fuzzer can vary them. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    sv_pattern_format format = sv_pattern_format_from_name(program_invocation_short_name);
    sv_pattern_options *options = NULL;
    fuzz_require(format != SV_PATTERN_UNKNOWN && sv_pattern_options_create(&options, NULL) == SV_OK,
                 "a format has this name", (sv_span){0});
    sv_pattern_options_set_format(options, format);
    sv_pattern_options_set_max_triangles(options, MAX_TRIANGLES);
    sv_pattern_options_set_spacing(options, 5);
    sv_pattern_options_set_cut_line(options, size % 2 == 0);
    sv_pattern_options_set_file_unit(options, size % 3 == 0 ? SV_UNIT_MILLIMETRE : SV_UNIT_NONE);

    sv_pattern_format_detect(bytes, size);
    sv_pattern *pattern;
    sv_error error;
    sv_status status = sv_pattern_read(bytes, size, options, NULL, &pattern, &error);
    sv_pattern_options_destroy(options);
    if (status == SV_OK) {
        check_pattern(pattern);
        sv_pattern_destroy(pattern);
        return 0;
    }
    sv_span message = {error.message, strlen(error.message)};
    fuzz_require(status == SV_INVALID_PATTERN || status == SV_TOO_LARGE || status == SV_UNIT_NEEDED,
                 "a refusal blames the file", message);
    fuzz_require(error.status == status && message.size > 0, "a refusal has a message", message);
    require_utf8(error.message, "a refusal is UTF-8");
    return 0;
}
