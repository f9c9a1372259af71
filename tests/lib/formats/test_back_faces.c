/* Double-sided polygons keep their outline, wherever the back's corners start. */
#include "support/mesh_files.h"
#include "support/shapes.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *vertices;
    unsigned corners;
    double area;
} POLYGONS[] = {
    {"v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n", 4, 2},
    {"v 0 0 0\nv 2 0 0\nv 3 1 0\nv 1 2 0\nv -1 1 0\n", 5, 5},
    {"v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n", 6, 3}, /* concave */
};

/* The back has vertices of its own, as it has in most exports. */
static sv_mesh *read_double_sided(const char *vertices, unsigned corners, unsigned start) {
    char text[512];
    FILE *file = fmemopen(text, sizeof text, "w");
    fprintf(file, "%s%sf", vertices, vertices);
    for (unsigned i = 0; i < corners; i++) {
        fprintf(file, " %u", 1 + i);
    }
    fputs("\nf", file);
    for (unsigned i = 0; i < corners; i++) {
        fprintf(file, " %u", 1 + corners + (start + corners - i) % corners);
    }
    fclose(file);
    sv_mesh_data data;
    ck_assert_int_eq(read_exactly((sv_span){text, strlen(text)}, NULL, &data, NULL), SV_OK);
    return mesh_of(data);
}

static double area_facing_up(const sv_mesh_data *data, uint32_t first, uint32_t count) {
    double area = 0;
    for (uint32_t t = first; t < first + count; t++) {
        for (int k = 0; k < 3; k++) {
            sv_vec3 a = data->vertices[data->triangles[t].v[k]];
            sv_vec3 b = data->vertices[data->triangles[t].v[(k + 1) % 3]];
            area += (a.x * b.y - a.y * b.x) / 2;
        }
    }
    return area;
}

START_TEST(a_back_is_cut_like_its_front) {
    unsigned corners = POLYGONS[_i].corners;
    for (unsigned start = 0; start < corners; start++) {
        sv_mesh *mesh = read_double_sided(POLYGONS[_i].vertices, corners, start);
        const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
        ck_assert_uint_eq(analysis->topology.boundary_edges, corners);
        ck_assert_uint_eq(analysis->topology.duplicate_triangles, corners - 2);
        ASSERT_NEAR(analysis->area, 2 * POLYGONS[_i].area, 1e-12);
        ASSERT_NEAR(area_facing_up(sv_mesh_get_data(mesh), corners - 2, corners - 2),
                    -POLYGONS[_i].area, 1e-12);
        sv_mesh_destroy(mesh);
    }
}
END_TEST

START_TEST(uvs_stay_with_their_corners) {
    must_read_as("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                 "f 1/1 2/2 3/3 4/4\nf 4/4 3/3 2/2 1/1\n",
                 "\"uv\":[[0,0],[1,0],[1,1],[0,1]]");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, a_back_is_cut_like_its_front, POLYGONS);
    tcase_add_test(tests, uvs_stay_with_their_corners);
}
