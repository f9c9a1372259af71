/* Each long call is run with a job, and then cancelled at each of its reports in turn. The
 * sanitizers find what a cancelled call leaks. */
#include "geometry/base/job.h"
#include "support/mesh_files.h"
#include "support/sewn.h"
#include "support/shapes.h"
#include "support/soups.h"
#include "support/suite.h"

#include <selvage/selvage.h>

#include <stdlib.h>
#include <string.h>

typedef struct listener {
    int cancel_at; /* the report to refuse, counted from 1; 0 for none */
    int reports;
    int rises;
    double fraction;
    unsigned phases; /* a bit for each that was reported */
} listener;

static bool take_report(void *context, sv_phase phase, double fraction) {
    listener *heard = context;
    REQUIRE(fraction >= heard->fraction && fraction <= 1, "the fraction went from %g to %g",
            heard->fraction, fraction);
    heard->rises += fraction > heard->fraction;
    heard->fraction = fraction;
    heard->phases |= 1U << phase;
    return ++heard->reports != heard->cancel_at;
}

/* FNV-1a. `items` may be NULL, and must have no padding. */
static void hash_items(uint64_t *hash, const void *items, size_t count, size_t size) {
    for (size_t i = 0; items != NULL && i < count * size; i++) {
        *hash = (*hash ^ ((const unsigned char *)items)[i]) * 0x100000001B3U;
    }
}

static void hash_data(uint64_t *hash, const sv_mesh_data *data) {
    hash_items(hash, data->vertices, data->vertex_count, sizeof(sv_vec3));
    hash_items(hash, data->triangles, data->triangle_count, sizeof(sv_triangle));
}

/* Calls the library, and hashes and frees its result. */
typedef sv_status long_call(const void *input, sv_job *job, uint64_t *hash, sv_error *error);

/* Returns what the call reports when it is left to finish. One job serves every run. */
static listener cancel_at_each_report(long_call *call, const void *input) {
    sv_job *job;
    ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
    uint64_t wanted = 0;
    ck_assert_int_eq(call(input, NULL, &wanted, NULL), SV_OK);
    listener heard;
    sv_job_set_callback(job, take_report, &heard);
    for (int report = 1;; report++) {
        heard = (listener){.cancel_at = report};
        uint64_t hash = 0;
        sv_error error = {0};
        sv_status status = call(input, job, &hash, &error);
        if (heard.reports < report) {
            ck_assert_int_eq(status, SV_OK);
            ck_assert_uint_eq(hash, wanted);
            break;
        }
        ck_assert_int_eq(status, SV_CANCELLED);
        ck_assert_int_eq(error.status, SV_CANCELLED);
        ck_assert_str_eq(error.message, "the work was cancelled");
        ck_assert_int_eq(heard.reports, report);
    }
    sv_job_destroy(job);
    ck_assert_int_ge(heard.rises, 3);
    return heard;
}

static void hash_and_destroy_mesh(uint64_t *hash, sv_status status, sv_mesh *mesh) {
    ck_assert((mesh != NULL) == (status == SV_OK));
    if (mesh == NULL) {
        return;
    }
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    const sv_topology *counts = &analysis->topology;
    hash_items(hash, counts, 1, sizeof *counts);
    hash_items(hash, &analysis->crack_weld, 1, sizeof(double));
    hash_items(hash, analysis->groups, sv_mesh_get_data(mesh)->vertex_count, sizeof(uint32_t));
    hash_items(hash, analysis->duplicates, counts->duplicate_triangles, sizeof(uint32_t));
    hash_items(hash, analysis->edges, counts->boundary_edges, sizeof(sv_edge));
    hash_items(hash, &(size_t){sv_mesh_memory(mesh)}, 1, sizeof(size_t));
    sv_mesh_destroy(mesh);
}

/* Separate triangles, whose copies of a vertex lie `gap` apart. Each comes `copies` times. */
static sv_mesh_data loose_grid(uint32_t cells, uint32_t copies, double gap) {
    sv_mesh_data grid = grid_data(cells, cells);
    sv_mesh_data loose = soup_data(copies * grid.triangle_count);
    for (uint32_t v = 0; v < loose.vertex_count; v++) {
        uint32_t t = v / 3 / copies;
        loose.vertices[v] = grid.vertices[grid.triangles[t].v[v % 3]];
        loose.vertices[v].z += gap * t / grid.triangle_count;
    }
    sv_mesh_data_free(&grid);
    return loose;
}

typedef struct recipe {
    uint32_t copies;
    double gap;
    sv_mesh_options options;
    sv_mesh_data data;
} recipe;

static const recipe RECIPES[] = {
    {.copies = 2, .options = {{SV_WELD_EXACT, 0}}},                    /* double-sided */
    {.copies = 1, .gap = 1e-7, .options = {{SV_WELD_EXACT, 0}}},       /* cracked */
    {.copies = 1, .gap = 1e-7, .options = {{SV_WELD_DISTANCE, 1e-6}}}, /* with its cracks closed */
    {.copies = 2, .options = {{SV_WELD_NONE, 0}}},                     /* all boundary */
};

static sv_status create(const void *input, sv_job *job, uint64_t *hash, sv_error *error) {
    const recipe *wanted = input;
    sv_mesh *mesh;
    sv_status status = sv_mesh_create_with_job(&wanted->data, &wanted->options, job, &mesh, error);
    hash_and_destroy_mesh(hash, status, mesh);
    return status;
}

START_TEST(building_a_mesh) {
    recipe wanted = RECIPES[_i];
    wanted.data = loose_grid(48, wanted.copies, wanted.gap);
    listener heard = cancel_at_each_report(create, &wanted);
    ck_assert_uint_eq(heard.phases, 1U << SV_PHASE_CHECKING | 1U << SV_PHASE_WELDING |
                                        1U << SV_PHASE_TOPOLOGY | 1U << SV_PHASE_SEARCH_TREES);
    ck_assert(heard.fraction > 0.5);
    sv_mesh_data_free(&wanted.data);
}
END_TEST

static void *copy_of(const void *items, size_t count, size_t size) {
    return memcpy(must_allocate(count, size), items, count * size);
}

static sv_status restore(const void *input, sv_job *job, uint64_t *hash, sv_error *error) {
    sv_mesh_data data = *sv_mesh_get_data(input);
    data.vertices = copy_of(data.vertices, data.vertex_count, sizeof(sv_vec3));
    data.triangles = copy_of(data.triangles, data.triangle_count, sizeof(sv_triangle));
    sv_mesh_analysis analysis = *sv_mesh_get_analysis(input);
    analysis.edges = copy_of(analysis.edges, analysis.topology.boundary_edges, sizeof(sv_edge));
    analysis.loops = copy_of(analysis.loops, analysis.topology.boundary_loops, sizeof(sv_loop));
    sv_mesh *mesh;
    sv_status status = sv_mesh_restore_with_job(&data, &analysis, job, &mesh, error);
    hash_and_destroy_mesh(hash, status, mesh);
    return status;
}

START_TEST(restoring_a_mesh) {
    sv_mesh *mesh = mesh_of(grid_data(80, 80));
    listener heard = cancel_at_each_report(restore, mesh);
    ck_assert_uint_eq(heard.phases, 1U << SV_PHASE_CHECKING | 1U << SV_PHASE_SEARCH_TREES);
    sv_mesh_destroy(mesh);
}
END_TEST

typedef struct sewing {
    sewing_table table;
    sv_sew_options options;
} sewing;

static sv_status sew(const void *input, sv_job *job, uint64_t *hash, sv_error *error) {
    const sewing *work = input;
    sv_garment garment = {work->table.panels, NULL, 2, work->table.seams, 1};
    sv_sewn sewn;
    sv_status status = sv_sew_with_job(&garment, &work->options, job, &sewn, error);
    if (status == SV_OK) {
        hash_data(hash, &sewn.data);
        hash_items(hash, sewn.rest_lengths, sewn.data.triangle_count, sizeof(sv_vec3));
        sv_sewn_free(&sewn);
    }
    return status;
}

static const sv_sew_method METHODS[] = {SV_SEW_WELD, SV_SEW_BRIDGE};

START_TEST(sewing_a_long_seam) {
    sewing work = {.options = {METHODS[_i], true, SV_MAX_TRIANGLES}};
    table_add_pair(&work.table, 2500, 1700);
    ck_assert_uint_eq(cancel_at_each_report(sew, &work).phases, 1U << SV_PHASE_SEWING);
    table_clear(&work.table);
}
END_TEST

static sv_status stitch(const void *input, sv_job *job, uint64_t *hash, sv_error *error) {
    const sewing_table *table = input;
    sv_stitching found;
    sv_status status =
        sv_seam_stitch_with_job(table->panels, 2, table->seams, SIZE_MAX, job, &found, error);
    if (status == SV_OK) {
        hash_items(hash, &found.stitch_count, 1, sizeof found.stitch_count);
        hash_items(hash, found.pairs, found.pair_count, sizeof *found.pairs);
        sv_stitching_free(&found);
    }
    return status;
}

START_TEST(stitching_a_long_seam) {
    sewing_table table = {0};
    table_add_pair(&table, 11000, 7000);
    ck_assert_uint_eq(cancel_at_each_report(stitch, &table).phases, 1U << SV_PHASE_STITCHING);
    table_clear(&table);
}
END_TEST

typedef struct volley {
    sv_mesh *mesh;
    sv_batch_ray ray;
    size_t count;
} volley;

static sv_status cast(const void *input, sv_job *job, uint64_t *hash, sv_error *error) {
    const volley *work = input;
    sv_batch_ray *rays = must_allocate(work->count, sizeof *rays);
    sv_batch_hit *hits = must_allocate(work->count, sizeof *hits);
    for (size_t i = 0; i < work->count; i++) {
        rays[i] = work->ray;
    }
    sv_status status =
        sv_raycast_batch_with_job(work->mesh, rays, work->count, NULL, job, hits, error);
    hash_items(hash, hits, work->count, sizeof *hits);
    free(rays);
    free(hits);
    return status;
}

/* Each ray meets every triangle, so the reports must follow the work and not the rays. */
START_TEST(a_few_slow_rays) {
    sv_mesh_data data = soup_data(3000);
    for (uint32_t v = 0; v < data.vertex_count; v++) {
        data.vertices[v] = (sv_vec3){v % 3 == 1, v % 3 == 2, 0};
    }
    volley work = {mesh_of(data), {{0.25F, 0.25F, 1}, {0, 0, -1}}, 64};
    ck_assert_uint_eq(cancel_at_each_report(cast, &work).phases, 1U << SV_PHASE_RAYCASTING);
    sv_mesh_destroy(work.mesh);
}
END_TEST

START_TEST(many_rays_that_come_nowhere_near) {
    volley work = {mesh_of(grid_data(2, 2)), {{500, 500, 1}, {0, 0, -1}}, 20000};
    cancel_at_each_report(cast, &work);
    sv_mesh_destroy(work.mesh);
}
END_TEST

static sv_status read_file(const void *input, sv_job *job, uint64_t *hash, sv_error *error) {
    const sv_span *file = input;
    sv_mesh_data data;
    sv_status status = sv_read_with_job(file->start, file->size, NULL, job, &data, error);
    if (status == SV_OK) {
        hash_data(hash, &data);
        sv_mesh_data_free(&data);
    }
    return status;
}

static const sv_format FORMATS[] = {SV_FORMAT_JSON, SV_FORMAT_OBJ, SV_FORMAT_STL, SV_FORMAT_PLY,
                                    SV_FORMAT_GLB};

START_TEST(reading_a_file) {
    sv_mesh_data data = grid_data(150, 150);
    sv_span file = must_write(&data, FORMATS[_i]);
    ck_assert_uint_eq(cancel_at_each_report(read_file, &file).phases, 1U << SV_PHASE_READING);
    free((void *)file.start);
    sv_mesh_data_free(&data);
}
END_TEST

START_TEST(a_job_without_a_callback_runs_to_the_end) {
    sv_job *job;
    ck_assert_int_eq(sv_job_create(&job, NULL), SV_OK);
    sv_mesh_data data = grid_data(80, 80);
    sv_mesh *mesh;
    ck_assert_int_eq(sv_mesh_adopt_with_job(&data, NULL, job, &mesh, NULL), SV_OK);
    ck_assert_uint_eq(sv_mesh_get_analysis(mesh)->topology.boundary_edges, 320);
    sv_mesh_destroy(mesh);
    sv_job_destroy(job);
}
END_TEST

/* An odd size, which cannot be swapped in whole words. */
typedef struct sort_key {
    unsigned char bytes[5];
} sort_key;

static int compare_sort_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof(sort_key));
}

static const uint64_t DISTINCT_KEYS[] = {1, 2, 1000, UINT64_C(1) << 40};

START_TEST(sorting_under_a_job_agrees_with_qsort) {
    const size_t count = 40000;
    sort_key *keys = must_allocate(count, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        uint64_t value = i * UINT64_C(0x9E3779B97F4A7C15) % DISTINCT_KEYS[_i];
        memcpy(&keys[i], &value, sizeof *keys);
    }
    sort_key *wanted = copy_of(keys, count, sizeof *keys);
    qsort(wanted, count, sizeof *wanted, compare_sort_keys);
    ck_assert(sv_job_sort(&(sv_job){0}, keys, count, sizeof *keys, compare_sort_keys));
    ck_assert(memcmp(keys, wanted, count * sizeof *keys) == 0);
    free(keys);
    free(wanted);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE_TEST(tests, building_a_mesh, RECIPES);
    tcase_add_test(tests, restoring_a_mesh);
    ADD_TABLE_TEST(tests, sewing_a_long_seam, METHODS);
    tcase_add_test(tests, stitching_a_long_seam);
    tcase_add_test(tests, a_few_slow_rays);
    tcase_add_test(tests, many_rays_that_come_nowhere_near);
    ADD_TABLE_TEST(tests, reading_a_file, FORMATS);
    tcase_add_test(tests, a_job_without_a_callback_runs_to_the_end);
    ADD_TABLE_TEST(tests, sorting_under_a_job_agrees_with_qsort, DISTINCT_KEYS);
}
