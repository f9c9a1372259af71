#include "support/suite.h"

#include <selvage/io.h>
#include <selvage/mannequin.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct figure {
    sv_unit unit;
    double lengths[4]; /* by sv_measurement; 0 is not set */
} figure;

static sv_status generate(figure wanted, sv_mesh_data *data, sv_error *error) {
    sv_mannequin_options *options;
    ck_assert_int_eq(sv_mannequin_options_create(wanted.unit, &options, NULL), SV_OK);
    for (int i = 0; i < 4 && wanted.lengths[i] > 0; i++) {
        ck_assert_int_eq(
            sv_mannequin_options_set(options, (sv_measurement)i, wanted.lengths[i], NULL), SV_OK);
    }
    sv_status status = sv_mannequin_generate(options, data, error);
    sv_mannequin_options_destroy(options);
    return status;
}

static uint32_t root_of(const uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) {
        vertex = parents[vertex];
    }
    return vertex;
}

/* The length of a triangle's cut by a level plane. */
static double cut_length(const sv_mesh_data *data, sv_triangle triangle, double level) {
    sv_vec2 ends[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        sv_vec3 a = data->vertices[triangle.v[i]];
        sv_vec3 b = data->vertices[triangle.v[(i + 1) % 3]];
        if ((a.y < level) != (b.y < level)) {
            double t = (level - a.y) / (b.y - a.y);
            ends[count++] = (sv_vec2){a.x + t * (b.x - a.x), a.z + t * (b.z - a.z)};
        }
    }
    return count == 2 ? hypot(ends[0].x - ends[1].x, ends[0].y - ends[1].y) : 0;
}

/* The longest connected outline in a level plane. */
static double girth_at(const sv_mesh_data *data, double level) {
    uint32_t *parents = calloc(data->vertex_count, sizeof *parents);
    double *lengths = calloc(data->vertex_count, sizeof *lengths);
    ck_assert(parents != NULL && lengths != NULL);
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        parents[i] = i;
    }
    double longest = 0;
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        double length = cut_length(data, data->triangles[i], level);
        uint32_t root = root_of(parents, data->triangles[i].v[0]);
        for (int corner = 1; length > 0 && corner < 3; corner++) {
            uint32_t other = root_of(parents, data->triangles[i].v[corner]);
            lengths[root] += other != root ? lengths[other] : 0;
            parents[other] = root;
        }
        lengths[root] += length;
        longest = fmax(longest, lengths[root]);
    }
    free(parents);
    free(lengths);
    return longest;
}

static const struct {
    figure given;
    double wanted[4];
} FIGURES[] = {
    {{SV_UNIT_CENTIMETRE, {0}}, {172, 96, 78, 98}},
    {{SV_UNIT_METRE, {1.29}}, {1.29, 0.72, 0.585, 0.735}},
    {{SV_UNIT_INCH, {74, 50, 48, 46}}, {74, 50, 48, 46}},
    {{SV_UNIT_MILLIMETRE, {1600, 840, 620, 1040}}, {1600, 840, 620, 1040}},
};

START_TEST(it_is_one_closed_surface_with_the_measurements_asked_for) {
    const double *wanted = FIGURES[_i].wanted;
    sv_mesh_data data;
    sv_mesh *mesh;
    ck_assert_int_eq(generate(FIGURES[_i].given, &data, NULL), SV_OK);
    const double levels[] = {0, 0.72, 0.62, 0.51};
    for (int i = 1; i < 4; i++) {
        ck_assert_double_eq_tol(girth_at(&data, levels[i] * wanted[0]) / wanted[i], 1, 0.002);
    }
    ck_assert_int_eq(sv_mesh_adopt(&data, NULL, &mesh, NULL), SV_OK);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    ck_assert_double_eq(analysis->bounds.min.y, 0);
    ck_assert_double_eq_tol(analysis->bounds.max.y, wanted[0], 1e-9);
    ck_assert_uint_eq(analysis->topology.non_manifold_edges, 0);
    ck_assert_uint_eq(analysis->topology.inconsistent_edges, 0);
    ck_assert_uint_eq(analysis->topology.boundary_edges, 0);
    ck_assert_uint_eq(analysis->topology.components, 1);
    ck_assert_int_eq(analysis->topology.euler, 2);
    sv_mesh_destroy(mesh);
}
END_TEST

START_TEST(it_is_symmetric_and_faces_outwards) {
    sv_mesh_data data;
    ck_assert_int_eq(generate(FIGURES[0].given, &data, NULL), SV_OK);
    double litres = 0;
    uint32_t unmatched = 0;
    for (uint32_t i = 0; i < data.triangle_count; i++) {
        sv_vec3 a = data.vertices[data.triangles[i].v[0]];
        sv_vec3 b = data.vertices[data.triangles[i].v[1]];
        sv_vec3 c = data.vertices[data.triangles[i].v[2]];
        double shadow = ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
        litres += shadow * (a.z + b.z + c.z) / 3 / 1000;
        sv_vec3 twin = data.vertices[data.triangles[i ^ 1].v[0]];
        unmatched += twin.x != -a.x || twin.y != a.y || twin.z != a.z;
    }
    ck_assert_uint_eq(unmatched, 0);
    ck_assert_double_eq_tol(litres, 65, 10);
    sv_mesh_data_free(&data);
}
END_TEST

static bool matches_file(void *file, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (fgetc(file) != ((const unsigned char *)bytes)[i]) {
            return false;
        }
    }
    return true;
}

START_TEST(the_sample_body_is_the_default_mannequin) {
    sv_mesh_data data;
    ck_assert_int_eq(generate(FIGURES[0].given, &data, NULL), SV_OK);
    FILE *file = fopen("api/examples/mannequin.glb", "rb");
    ck_assert_ptr_nonnull(file);
    sv_status status = sv_write(&data, SV_FORMAT_GLB, (sv_sink){matches_file, file}, NULL);
    ck_assert_msg(status == SV_OK && fgetc(file) == EOF,
                  "write mannequin.glb again with lib/examples/mannequin.c");
    fclose(file);
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(measurements_out_of_range_are_refused_with_their_range) {
    sv_mesh_data data;
    sv_error error;
    ck_assert_int_eq(generate((figure){SV_UNIT_METRE, {172}}, &data, &error), SV_INVALID_ARGUMENT);
    ck_assert_str_eq(error.message, "this mannequin's height must be from 1 to 2.3 m");
    ck_assert_int_eq(generate((figure){SV_UNIT_CENTIMETRE, {129, 120}}, &data, &error),
                     SV_INVALID_ARGUMENT);
    ck_assert_str_eq(error.message, "this mannequin's chest must be from 54 to 108 cm");

    sv_mannequin_options *options;
    ck_assert_int_eq(sv_mannequin_options_create(SV_UNIT_NONE, &options, NULL), SV_UNIT_NEEDED);
    ck_assert_int_eq(sv_mannequin_options_create(SV_UNIT_INCH, &options, NULL), SV_OK);
    const double lengths[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(sv_mannequin_options_set(options, SV_MEASUREMENT_HIPS, lengths[i], NULL),
                         SV_INVALID_ARGUMENT);
    }
    ck_assert_int_eq(sv_mannequin_options_set(options, (sv_measurement)4, 1, NULL),
                     SV_INVALID_ARGUMENT);
    sv_mannequin_options_destroy(options);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, it_is_one_closed_surface_with_the_measurements_asked_for, FIGURES);
    tcase_add_test(tests, it_is_symmetric_and_faces_outwards);
    tcase_add_test(tests, the_sample_body_is_the_default_mannequin);
    tcase_add_test(tests, measurements_out_of_range_are_refused_with_their_range);
}
