#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/sewn.h"

#include <selvage/find_seams.h>
#include <selvage/pieces.h>

#include <string.h>

static sv_status split(const void *data, digest *answer, sv_error *error) {
    sv_pieces *pieces = NULL;
    sv_status status = sv_pieces_split(data, 2, NULL, &pieces, error);
    for (uint32_t i = 0; status == SV_OK && i < sv_pieces_count(pieces); i++) {
        digest_add(answer, sv_pieces_name(pieces, i), strlen(sv_pieces_name(pieces, i)), 1);
        digest_add_mesh_data(answer, sv_pieces_data(pieces, i));
    }
    sv_pieces_destroy(pieces);
    return status;
}

START_TEST(splitting_into_pieces) {
    sv_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    sv_vec2 uvs[6] = {{0, 0}};
    sv_triangle triangles[] = {{{0, 1, 2}}, {{3, 4, 5}}};
    sv_part parts[] = {{"front", 0, 1}, {"back", 1, 1}};
    sweep(split, &(sv_mesh_data){vertices, triangles, uvs, NULL, parts, 6, 2, 6, 2});
}
END_TEST

static sv_status find_seams(const void *garment, digest *answer, sv_error *error) {
    sv_found_seams *found = NULL;
    sv_status status = sv_seams_find(garment, SV_GAP_FROM_EDGES, 10, NULL, &found, error);
    if (status == SV_OK) {
        uint32_t count = 0;
        const sv_seam *seams = sv_found_seams_get(found, &count);
        for (uint32_t i = 0; i < count; i++) {
            digest_add(answer, &seams[i].a.lists->run.count, 1, sizeof(uint32_t));
        }
        sv_found_seams_destroy(found);
    }
    return status;
}

/* The borders are long enough for every array to grow, and only one of them has a seam already. */
START_TEST(finding_seams) {
    static sewing_table table;
    for (uint32_t i = 0; i < 3; i++) {
        table_add_grid(&table, 1, 20 + i, (sv_vec2){1, 1}, i);
    }
    table_join(&table, (table_span){0, 0, 1}, (table_span){0, 22, 21});
    sweep(find_seams, &(sv_garment){table.panels, NULL, 3, table.seams, 1});
    table_clear(&table);
}
END_TEST

void add_piece_sweeps(TCase *tests) {
    tcase_add_test(tests, splitting_into_pieces);
    tcase_add_test(tests, finding_seams);
}
