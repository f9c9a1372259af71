/* The builder's last step, once every vertex is known. */
#include "formats/read/back_faces.h"
#include "formats/read/builder.h"
#include "formats/read/triangulate.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
        if (!triangulate_fan(&builder->data, fan, work, &steps)) {
            return sv_fail_out_of_memory(builder->error);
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
