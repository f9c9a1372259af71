#include "support/regions.h"
#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/small_meshes.h"

#include <stdlib.h>

static sv_status mesh_region(const void *input, digest *answer, sv_error *error) {
    sv_mesh_data data;
    sv_status status = sv_region_mesh(input, NULL, &data, error);
    if (status == SV_OK) {
        digest_add_mesh_data(answer, &data);
        sv_mesh_data_free(&data);
    }
    return status;
}

/* Long edges past a narrow dart need flips, and the hole touches the outline between two points. */
START_TEST(a_region_with_a_dart_a_hole_and_a_tiny_edge) {
    const sv_vec2 outline[] = {{0, 0},  {10, 0},     {10.1, 9}, {10.2, 4}, {10.2, 0},
                               {20, 0}, {20, 0.013}, {20, 20},  {0, 20}};
    const sv_vec2 hole[] = {{0, 13}, {5, 11}, {5, 16}};
    drawn_region *drawn = new_region(2);
    draw_points(drawn, outline, COUNT_OF(outline));
    draw_polygon(drawn, hole, COUNT_OF(hole));
    sweep(mesh_region, &drawn->region);
    free(drawn);
}
END_TEST

void add_region_sweeps(TCase *tests) {
    tcase_add_test(tests, a_region_with_a_dart_a_hole_and_a_tiny_edge);
}
