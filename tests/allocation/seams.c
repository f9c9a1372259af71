#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/sewn.h"
#include "support/shapes.h"

#include <selvage/carry.h>

static sewing_table table;

static void digest_anchor(digest *answer, const sv_anchor *anchor) {
    digest_add(answer, &anchor->s, 1, sizeof anchor->s);
    digest_add(answer, &anchor->point, 1, sizeof anchor->point);
}

static sv_status stitch(const void *seam, digest *answer, sv_error *error) {
    sv_stitching got;
    sv_status status = sv_seam_stitch(table.panels, table.panel_count, seam, SIZE_MAX, &got, error);
    if (status == SV_OK) {
        for (size_t i = 0; i < got.stitch_count; i++) {
            digest_anchor(answer, &got.stitches[i].a);
            digest_anchor(answer, &got.stitches[i].b);
        }
        digest_add(answer, got.pairs, got.pair_count, sizeof *got.pairs);
        sv_stitching_free(&got);
    }
    return status;
}

static sv_status sew(const void *options, digest *answer, sv_error *error) {
    sv_garment garment = {table.panels, NULL, table.panel_count, table.seams, table.seam_count};
    sv_sewn sewn;
    sv_status status = sv_sew(&garment, options, &sewn, error);
    if (status == SV_OK) {
        digest_add_mesh_data(answer, &sewn.data);
        digest_add(answer, sewn.source_triangles, sewn.data.triangle_count, sizeof(uint32_t));
        digest_add(answer, sewn.rest_lengths, sewn.data.triangle_count, sizeof(sv_vec3));
        sv_sewn_free(&sewn);
    }
    return status;
}

static void add_textured_grid(uint32_t columns, uint32_t rows) {
    sv_mesh_data data = grid_data(columns, rows);
    data.uv_count = data.vertex_count;
    data.uvs = must_allocate(data.uv_count, sizeof *data.uvs);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.uvs[v] = (sv_vec2){data.vertices[v].x, data.vertices[v].y};
    }
    table_add_panel(&table, data, sv_transform_identity());
}

/* Panel 0 has the given unit cells and UVs, and panel 1 is one unit cell without. */
static const struct {
    uint32_t columns, rows, seam_count;
    table_span seams[2][2];
} GARMENTS[] = {
    {120, 1, 1, {{{0, 0, 120}, {1, 3, 2}}}},                     /* many edges to one */
    {3, 2, 1, {{{0, 0.3, 10.3}, {1, 5.5, 1.5}}}},                /* loop to loop, from mid-edge */
    {1, 1, 2, {{{0, 1, 2}, {0, 4, 3}}, {{0, 0, 1}, {1, 3, 2}}}}, /* a tube one cell round */
};

START_TEST(stitching_welding_and_bridging) {
    add_textured_grid(GARMENTS[_i].columns, GARMENTS[_i].rows);
    table_add_grid(&table, 1, 1, (sv_vec2){1, 1}, 50);
    for (uint32_t i = 0; i < GARMENTS[_i].seam_count; i++) {
        sweep(stitch, table_join(&table, GARMENTS[_i].seams[i][0], GARMENTS[_i].seams[i][1]));
    }
    sweep(sew, &(sv_sew_options){SV_SEW_WELD, true, SV_MAX_TRIANGLES});
    sweep(sew, &(sv_sew_options){SV_SEW_BRIDGE, true, SV_MAX_TRIANGLES});
    table_clear(&table);
}
END_TEST

/* Both sides jump to their second lists: at one stitch, or else at two. The first strip has
 * 16 triangles, so their array grows for the fan. */
START_TEST(bridging_sides_of_two_lists) {
    for (int i = 0; i < 4; i++) {
        table_add_grid(&table, 4, 1, (sv_vec2){1, 1}, 2 * i);
    }
    sv_seam_side a = table_side(&table, 0, 5, 9);
    table_extend(&table, &a, 1, 5, 9);
    sv_seam_side b = table_side(&table, 2, 4, 0);
    table_extend(&table, &b, 3, _i == 0 ? 4 : 3, 0);
    table_add_seam(&table, a, b);
    sweep(sew, &(sv_sew_options){SV_SEW_BRIDGE, true, SV_MAX_TRIANGLES});
    table_clear(&table);
}
END_TEST

static sv_status sew_by_marks(const void *marks, digest *answer, sv_error *error) {
    sv_garment garment = table_garment(&table);
    sv_notch notch;
    uint32_t counts[2];
    sv_seam_options *options = NULL;
    bool flip = false;
    sv_sewn sewn;
    sv_status status = sv_seam_match_marks(&garment, 0, marks, &notch, 1, counts, error);
    if (status == SV_OK) {
        status = sv_seam_options_create(1, &options, error);
    }
    if (status == SV_OK) {
        status = sv_seam_options_set_notches(options, 0, &notch, 1, error);
    }
    if (status == SV_OK) {
        status = sv_seam_choose_flip(&garment, 0, options, &flip, error);
    }
    if (status == SV_OK) {
        status = sv_sew_with_seam_options(&garment, NULL, options, NULL, &sewn, error);
    }
    if (status == SV_OK) {
        digest_add(answer, &flip, 1, sizeof flip);
        digest_add_mesh_data(answer, &sewn.data);
        sv_sewn_free(&sewn);
    }
    sv_seam_options_destroy(options);
    return status;
}

START_TEST(sewing_with_marked_notches) {
    table_add_pair(&table, 3, 4);
    const sv_marked_vertices marks[] = {{(const uint32_t[]){5}, 1}, {(const uint32_t[]){9}, 1}};
    sweep(sew_by_marks, marks);
    table_clear(&table);
}
END_TEST

static sv_status carry(const void *input, digest *answer, sv_error *error) {
    const sv_marked_mesh *meshes = input;
    sv_edge_list list = {.first_edge = 1, .count = 3, .end_t = 0.5};
    sv_edge_list carried;
    sv_status status =
        sv_edge_lists_carry(&meshes[0], &meshes[1], &list, 1, NULL, &carried, NULL, error);
    if (status == SV_OK) {
        digest_add(answer, &carried.first_edge, 1, sizeof carried.first_edge);
        digest_add(answer, &carried.end_t, 1, sizeof carried.end_t);
    }
    return status;
}

START_TEST(carrying_a_list) {
    sv_mesh *small = mesh_of(grid_data(3, 4));
    sv_mesh *large = mesh_of(grid_data(5, 7));
    sweep(carry, (const sv_marked_mesh[]){{.mesh = small}, {.mesh = large}});
    sv_mesh_destroy(small);
    sv_mesh_destroy(large);
}
END_TEST

START_TEST(carrying_a_list_over_a_closed_crack) {
    sv_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    sv_triangle triangles[] = {{{0, 1, 2}}, {{3, 4, 5}}};
    sv_mesh_data data = {vertices, triangles, .vertex_count = 6, .triangle_count = 2};
    sv_mesh *cracked = NULL;
    sv_mesh *welded = NULL;
    ck_assert_int_eq(sv_mesh_create(&data, &(sv_mesh_options){{SV_WELD_NONE, 0}}, &cracked, NULL),
                     SV_OK);
    ck_assert_int_eq(sv_mesh_create(&data, NULL, &welded, NULL), SV_OK);
    sweep(carry, (const sv_marked_mesh[]){{.mesh = cracked}, {.mesh = welded}});
    sv_mesh_destroy(cracked);
    sv_mesh_destroy(welded);
}
END_TEST

void add_seam_sweeps(TCase *tests) {
    tcase_add_test(tests, carrying_a_list_over_a_closed_crack);
    tcase_add_test(tests, carrying_a_list);
    tcase_add_test(tests, sewing_with_marked_notches);
    tcase_add_loop_test(tests, bridging_sides_of_two_lists, 0, 2);
    ADD_TABLE_TEST(tests, stitching_welding_and_bridging, GARMENTS);
}
