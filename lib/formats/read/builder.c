#include "formats/read/builder.h"

#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

#include <inttypes.h>
#include <stdlib.h>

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
    *builder = sv_builder_start(&builder->limits, builder->error);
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
