/* Arrays grow as a reader adds to them, within its limits. A polygon is held as a fan, because its
 * vertices may come later in the file, and is triangulated properly in the last step. */
#include "formats/read/builder.h"

#include "formats/read/triangulate.h"
#include "formats/text/encoding.h"
#include "geometry/base/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64
};

sv_builder sv_builder_start(const sv_read_options *limits, sv_error *error) {
    sv_builder builder = {.limits = *limits, .error = error};
    if (builder.limits.max_triangles > SV_MAX_TRIANGLES) {
        builder.limits.max_triangles = SV_MAX_TRIANGLES;
    }
    return builder;
}

void sv_builder_clear(sv_builder *builder) {
    sv_mesh_data_free(&builder->data);
    free(builder->fans);
    *builder =
        (sv_builder){.limits = builder->limits, .error = builder->error, .job = builder->job};
}

static uint32_t max_vertices(const sv_builder *builder) {
    return 3 * builder->limits.max_triangles;
}

static sv_status fail_too_many(const sv_builder *builder, const char *what, uint32_t limit) {
    return SV_FAIL(builder->error, SV_TOO_LARGE,
                   "the file has more than %" PRIu32
                   " %s; simplify or split the mesh, or raise the triangle limit",
                   limit, what);
}

/* `array` with room for `needed` items, or NULL with `array` untouched. It grows by half, but not
 * past `limit`. */
static void *with_room(void *array, uint32_t *capacity, uint32_t needed, uint32_t limit,
                       size_t item_size) {
    if (needed <= *capacity) {
        return array;
    }
    uint64_t wanted = (uint64_t)*capacity + *capacity / 2 + FIRST_CAPACITY;
    wanted = wanted < limit ? wanted : limit;
    wanted = wanted > needed ? wanted : needed;
    void *grown = wanted <= SIZE_MAX / item_size ? realloc(array, wanted * item_size) : NULL;
    if (grown != NULL) {
        *capacity = (uint32_t)wanted;
    }
    return grown;
}

sv_status sv_builder_check_room(const sv_builder *builder, uint64_t vertices, uint64_t triangles) {
    if (triangles > builder->limits.max_triangles - builder->data.triangle_count) {
        return fail_too_many(builder, "triangles", builder->limits.max_triangles);
    }
    if (vertices > max_vertices(builder) - builder->data.vertex_count) {
        return fail_too_many(builder, "vertices", max_vertices(builder));
    }
    return SV_OK;
}

sv_status sv_builder_reserve(sv_builder *builder, uint64_t vertices, uint64_t triangles) {
    sv_status status = sv_builder_check_room(builder, vertices, triangles);
    if (status != SV_OK) {
        return status;
    }
    sv_mesh_data *data = &builder->data;
    if (vertices > 0) {
        sv_vec3 *grown = with_room(data->vertices, &builder->vertex_capacity,
                                   data->vertex_count + (uint32_t)vertices, max_vertices(builder),
                                   sizeof *grown);
        if (grown == NULL) {
            return sv_fail_out_of_memory(builder->error);
        }
        data->vertices = grown;
    }
    if (triangles > 0) {
        sv_triangle *grown = with_room(data->triangles, &builder->triangle_capacity,
                                       data->triangle_count + (uint32_t)triangles,
                                       builder->limits.max_triangles, sizeof *grown);
        if (grown == NULL) {
            return sv_fail_out_of_memory(builder->error);
        }
        data->triangles = grown;
    }
    return SV_OK;
}

sv_status sv_builder_add_vertex(sv_builder *builder, sv_vec3 position) {
    sv_mesh_data *data = &builder->data;
    if (!job_tick(builder->job, data->vertex_count)) {
        return job_fail(builder->job, builder->error);
    }
    if (data->vertex_count == builder->vertex_capacity) {
        sv_status status = sv_builder_reserve(builder, 1, 0);
        if (status != SV_OK) {
            return status;
        }
    }
    data->vertices[data->vertex_count++] = position;
    return SV_OK;
}

sv_status sv_builder_add_uv(sv_builder *builder, sv_vec2 uv) {
    sv_mesh_data *data = &builder->data;
    if (!job_tick(builder->job, data->uv_count)) {
        return job_fail(builder->job, builder->error);
    }
    if (data->uv_count == max_vertices(builder)) {
        return fail_too_many(builder, "UVs", max_vertices(builder));
    }
    sv_vec2 *uvs = with_room(data->uvs, &builder->uv_capacity, data->uv_count + 1,
                             max_vertices(builder), sizeof *uvs);
    if (uvs == NULL) {
        return sv_fail_out_of_memory(builder->error);
    }
    data->uvs = uvs;
    uvs[data->uv_count++] = uv;
    return SV_OK;
}

/* Sets the UVs of the triangle that is being added. */
static sv_status set_uv_triangle(sv_builder *builder, sv_triangle uv_triangle) {
    sv_mesh_data *data = &builder->data;
    bool is_first = data->uv_triangles == NULL;
    sv_triangle *grown =
        with_room(data->uv_triangles, &builder->uv_triangle_capacity, data->triangle_count + 1,
                  builder->limits.max_triangles, sizeof *grown);
    if (grown == NULL) {
        return sv_fail_out_of_memory(builder->error);
    }
    data->uv_triangles = grown;
    for (uint32_t i = 0; is_first && i < data->triangle_count; i++) {
        grown[i] = (sv_triangle){{SV_NONE, SV_NONE, SV_NONE}};
    }
    grown[data->triangle_count] = uv_triangle;
    return SV_OK;
}

sv_status sv_builder_add_triangle(sv_builder *builder, sv_corner a, sv_corner b, sv_corner c) {
    sv_mesh_data *data = &builder->data;
    if (!job_tick(builder->job, data->triangle_count)) {
        return job_fail(builder->job, builder->error);
    }
    sv_status status = SV_OK;
    if (data->triangle_count == builder->triangle_capacity) {
        status = sv_builder_reserve(builder, 0, 1);
    }
    bool has_uv = a.uv != SV_NONE || b.uv != SV_NONE || c.uv != SV_NONE;
    if (status == SV_OK && (has_uv || data->uv_triangles != NULL)) {
        status = set_uv_triangle(builder, (sv_triangle){{a.uv, b.uv, c.uv}});
    }
    if (status == SV_OK) {
        data->triangles[data->triangle_count++] = (sv_triangle){{a.vertex, b.vertex, c.vertex}};
    }
    return status;
}

sv_status sv_builder_add_corner(sv_builder *builder, sv_corner corner) {
    sv_corner previous = builder->last_corner;
    builder->last_corner = corner;
    if (builder->corner_count++ == 0) {
        builder->first_corner = corner;
    }
    if (builder->corner_count < 3) {
        return SV_OK;
    }
    if (builder->corner_count > builder->limits.max_polygon_corners) {
        return SV_FAIL(builder->error, SV_TOO_LARGE,
                       "a polygon has more than %" PRIu32 " corners; export it triangulated",
                       builder->limits.max_polygon_corners);
    }
    return sv_builder_add_triangle(builder, builder->first_corner, previous, corner);
}

sv_status sv_builder_end_polygon(sv_builder *builder) {
    uint32_t corners = builder->corner_count;
    builder->corner_count = 0;
    if (corners <= 3) {
        return SV_OK;
    }
    sv_fan *fans = with_room(builder->fans, &builder->fan_capacity, builder->fan_count + 1,
                             builder->limits.max_triangles, sizeof *fans);
    if (fans == NULL) {
        return sv_fail_out_of_memory(builder->error);
    }
    builder->fans = fans;
    fans[builder->fan_count++] = (sv_fan){builder->data.triangle_count - (corners - 2), corners};
    return SV_OK;
}

sv_status sv_builder_add_polygon(sv_builder *builder, const sv_corner *corners, uint32_t count) {
    if (count == 3 && count <= builder->limits.max_polygon_corners) {
        return sv_builder_add_triangle(builder, corners[0], corners[1], corners[2]);
    }
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < count; i++) {
        status = sv_builder_add_corner(builder, corners[i]);
    }
    return status == SV_OK ? sv_builder_end_polygon(builder) : status;
}

sv_status sv_builder_add_part(sv_builder *builder, sv_span name, uint32_t first_triangle,
                              uint32_t triangle_count) {
    sv_mesh_data *data = &builder->data;
    if (data->part_count == builder->limits.max_triangles) {
        return fail_too_many(builder, "parts", builder->limits.max_triangles);
    }
    sv_part *parts = with_room(data->parts, &builder->part_capacity, data->part_count + 1,
                               builder->limits.max_triangles, sizeof *parts);
    if (parts == NULL) {
        return sv_fail_out_of_memory(builder->error);
    }
    data->parts = parts;
    char *copy = NULL;
    sv_status status = sv_utf8_copy(sv_utf8_cut(name, SV_MAX_NAME_SIZE), &copy, builder->error);
    if (status != SV_OK) {
        return status;
    }
    parts[data->part_count++] = (sv_part){copy, first_triangle, triangle_count};
    return SV_OK;
}

/* The builder's last step, once every vertex is known. */

enum {
    DEFAULT_SPARE_STEPS = 2000000000,
    STEPS_PER_CORNER = 1000,
};

static sv_status check_indices(const sv_mesh_data *data, sv_error *error) {
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t uv = data->uv_triangles != NULL ? data->uv_triangles[i].v[k] : SV_NONE;
            bool lacks_vertex = data->triangles[i].v[k] >= data->vertex_count;
            if (lacks_vertex || (uv != SV_NONE && uv >= data->uv_count)) {
                return SV_FAIL(error, SV_INVALID_MESH,
                               "triangle %" PRIu32 " names a %s that the file does not have", i,
                               lacks_vertex ? "vertex" : "UV");
            }
        }
    }
    return SV_OK;
}

/* The arrays have room for the largest polygon. */
typedef struct workspace {
    sv_vec3 *positions;
    uint32_t *indices;
    sv_triangle *pattern;
    sv_front_faces *fronts;
} workspace;

static uint32_t fan_corner(const sv_triangle *fan, uint32_t corner) {
    return corner < 2 ? fan[0].v[corner] : fan[corner - 2].v[2];
}

static void apply_pattern(const workspace *work, sv_triangle *fan, uint32_t corner_count) {
    for (uint32_t i = 0; i < corner_count; i++) {
        work->indices[i] = fan_corner(fan, i);
    }
    for (uint32_t i = 0; i + 2 < corner_count; i++) {
        for (int k = 0; k < 3; k++) {
            fan[i].v[k] = work->indices[work->pattern[i].v[k]];
        }
    }
}

static bool triangulate_fan(sv_mesh_data *data, sv_fan fan, const workspace *work,
                            uint64_t *steps) {
    sv_triangle *triangles = data->triangles + fan.first_triangle;
    for (uint32_t i = 0; i < fan.corner_count; i++) {
        work->indices[i] = fan_corner(triangles, i);
        work->positions[i] = data->vertices[work->indices[i]];
    }
    uint32_t start = sv_front_faces_match(work->fronts, work->indices, fan.corner_count);
    bool done =
        start == SV_NONE
            ? sv_triangulate(work->positions, fan.corner_count, work->pattern, steps)
            : sv_triangulate_back(work->positions, fan.corner_count, start, work->pattern, steps);
    if (!done) {
        return false;
    }
    apply_pattern(work, triangles, fan.corner_count);
    if (data->uv_triangles != NULL) {
        apply_pattern(work, data->uv_triangles + fan.first_triangle, fan.corner_count);
    }
    return true;
}

/* The budget grows polygon by polygon, so that a file of tangles is refused early, and no file
 * takes more than linear time. */
static sv_status triangulate_within_budget(sv_builder *builder, const workspace *work) {
    uint64_t steps = 0;
    uint64_t spare = builder->limits.spare_polygon_steps;
    uint64_t budget = spare > 0 ? spare : DEFAULT_SPARE_STEPS;
    for (uint32_t i = 0; i < builder->fan_count; i++) {
        sv_fan fan = builder->fans[i];
        if (steps > budget) {
            return SV_FAIL(builder->error, SV_TOO_LARGE,
                           "the polygons before triangle %" PRIu32 " take too long to cut into "
                           "triangles, as large ones that overlap themselves do; export the mesh "
                           "triangulated",
                           fan.first_triangle);
        }
        uint64_t before = steps;
        if (!triangulate_fan(&builder->data, fan, work, &steps) ||
            !job_advance(builder->job, fan.corner_count + steps - before)) {
            return job_fail(builder->job, builder->error);
        }
        budget += (uint64_t)fan.corner_count * STEPS_PER_CORNER;
    }
    return SV_OK;
}

static sv_status triangulate_fans(sv_builder *builder) {
    uint32_t most = 3;
    for (uint32_t i = 0; i < builder->fan_count; i++) {
        most = builder->fans[i].corner_count > most ? builder->fans[i].corner_count : most;
    }
    workspace work = {calloc(most, sizeof(sv_vec3)), calloc(most, sizeof(uint32_t)),
                      calloc(most, sizeof(sv_triangle)),
                      sv_front_faces_create(builder->data.vertices, builder->fan_count)};
    bool allocated = work.positions != NULL && work.indices != NULL && work.pattern != NULL &&
                     work.fronts != NULL;
    sv_status status = allocated ? triangulate_within_budget(builder, &work)
                                 : sv_fail_out_of_memory(builder->error);
    free(work.positions);
    free(work.indices);
    free(work.pattern);
    free(work.fronts);
    return status;
}

/* Gives the corners that name no UV one more, at the origin. */
static bool fill_missing_uvs(sv_mesh_data *data) {
    bool any_missing = false;
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            if (data->uv_triangles[i].v[k] == SV_NONE) {
                data->uv_triangles[i].v[k] = data->uv_count;
                any_missing = true;
            }
        }
    }
    if (!any_missing) {
        return true;
    }
    sv_vec2 *uvs = realloc(data->uvs, ((size_t)data->uv_count + 1) * sizeof *uvs);
    if (uvs == NULL) {
        return false;
    }
    data->uvs = uvs;
    uvs[data->uv_count++] = (sv_vec2){0, 0};
    return true;
}

static bool settle_uvs(sv_mesh_data *data) {
    if (data->uv_triangles == NULL) {
        free(data->uvs);
        data->uvs = NULL;
        data->uv_count = 0;
        return true;
    }
    size_t size = data->triangle_count * sizeof *data->triangles;
    if (data->uv_count == data->vertex_count &&
        memcmp(data->uv_triangles, data->triangles, size) == 0) {
        free(data->uv_triangles);
        data->uv_triangles = NULL;
        return true;
    }
    return fill_missing_uvs(data);
}

/* Failing to shrink does no harm. */
static void *shrunk(void *array, uint32_t count, size_t item_size) {
    void *smaller = array != NULL && count > 0 ? realloc(array, count * item_size) : NULL;
    return smaller != NULL ? smaller : array;
}

sv_status sv_builder_finish(sv_builder *builder, sv_mesh_data *data) {
    sv_mesh_data *built = &builder->data;
    if (built->triangle_count == 0) {
        return SV_FAIL(builder->error, SV_INVALID_MESH,
                       "the file has no triangle; export a surface with faces, since points, "
                       "lines and curves are skipped");
    }
    sv_status status = check_indices(built, builder->error);
    if (status == SV_OK) {
        status = triangulate_fans(builder);
    }
    if (status != SV_OK) {
        return status;
    }
    if (!settle_uvs(built)) {
        return sv_fail_out_of_memory(builder->error);
    }
    *data = *built;
    *built = (sv_mesh_data){0};
    data->vertices = shrunk(data->vertices, data->vertex_count, sizeof(sv_vec3));
    data->triangles = shrunk(data->triangles, data->triangle_count, sizeof(sv_triangle));
    data->uvs = shrunk(data->uvs, data->uv_count, sizeof(sv_vec2));
    data->uv_triangles = shrunk(data->uv_triangles, data->triangle_count, sizeof(sv_triangle));
    data->parts = shrunk(data->parts, data->part_count, sizeof(sv_part));
    return SV_OK;
}
