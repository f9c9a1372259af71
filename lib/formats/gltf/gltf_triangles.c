/* Adds one instance of a mesh to the builder. */
#include "formats/gltf/gltf_mesh.h"

#include <inttypes.h>

static void add_positions(sv_gltf *gltf, const sv_gltf_accessor *positions,
                          const sv_gltf_transform *transform, sv_builder *builder) {
    sv_gltf_cursor cursor = sv_gltf_cursor_of(gltf, positions);
    for (uint32_t i = 0; i < positions->count && gltf_ok(gltf); i++) {
        double xyz[3];
        sv_gltf_next(&cursor, xyz);
        sv_vec3 position = gltf_place(transform, (sv_vec3){xyz[0], xyz[1], xyz[2]});
        if (vec3_is_finite(position)) {
            gltf->status = sv_builder_add_vertex(builder, position);
        } else {
            sv_gltf_fail(gltf, positions->json,
                         "position %" PRIu32 " of an accessor is not finite where its node puts "
                         "it; repair the mesh and export it again",
                         i);
        }
    }
}

static void add_uvs(sv_gltf *gltf, const sv_gltf_primitive *primitive, sv_builder *builder) {
    if (primitive->uvs->count != primitive->positions->count) {
        sv_gltf_fail(gltf, primitive->uvs->json,
                     "a primitive has %" PRIu32 " UVs for %" PRIu32
                     " positions; export the file again",
                     primitive->uvs->count, primitive->positions->count);
    }
    const sv_gltf_uv_map *map = &primitive->uv_map;
    sv_gltf_cursor cursor = sv_gltf_cursor_of(gltf, primitive->uvs);
    for (uint32_t i = 0; i < primitive->uvs->count && gltf_ok(gltf); i++) {
        double stored[2];
        sv_gltf_next(&cursor, stored);
        double u = map->origin.x + stored[0] * map->along_u.x + stored[1] * map->along_v.x;
        double v = map->origin.y + stored[0] * map->along_u.y + stored[1] * map->along_v.y;
        /* Unwrappers leave NaN on degenerate faces, which is no reason to refuse the shape. */
        bool is_usable = isfinite(u) && isfinite(v);
        gltf->status =
            sv_builder_add_uv(builder, is_usable ? (sv_vec2){u, 1 - v} : (sv_vec2){0, 0});
    }
}

typedef struct corner_reader {
    sv_gltf *gltf;
    const sv_gltf_primitive *primitive;
    sv_gltf_cursor indices;
    uint32_t count;
    sv_corner first; /* where the primitive's vertices and UVs start in the builder */
} corner_reader;

static sv_corner next_corner(corner_reader *reader) {
    const sv_gltf_primitive *primitive = reader->primitive;
    double index = reader->count++;
    if (primitive->indices != NULL && gltf_ok(reader->gltf)) {
        sv_gltf_next(&reader->indices, &index);
        if (!(index >= 0 && index < primitive->positions->count) || (uint32_t)index != index) {
            sv_gltf_fail(reader->gltf, primitive->indices->json,
                         "a primitive has the index %.10g, but %" PRIu32
                         " vertices; export the file again",
                         index, primitive->positions->count);
            index = 0;
        }
    }
    return (sv_corner){reader->first.vertex + (uint32_t)index,
                       primitive->uvs != NULL ? reader->first.uv + (uint32_t)index : SV_NONE};
}

/* Corners are in the order that the specification gives for each mode. */
static void add_triangles(corner_reader *reader, bool mirrored, sv_builder *builder) {
    sv_gltf_mode mode = reader->primitive->mode;
    sv_corner a = {0};
    sv_corner b = {0};
    for (uint32_t i = 0; i < reader->primitive->triangle_count; i++) {
        if (i == 0 || mode == SV_GLTF_TRIANGLES) {
            a = next_corner(reader);
            b = next_corner(reader);
        }
        sv_corner c = next_corner(reader);
        if (!gltf_ok(reader->gltf)) {
            return;
        }
        bool is_fan = mode == SV_GLTF_FAN;
        sv_corner corners[3] = {is_fan ? b : a, is_fan ? c : b, is_fan ? a : c};
        bool reversed = mirrored != (mode == SV_GLTF_STRIP && i % 2 == 1);
        reader->gltf->status = sv_builder_add_triangle(
            builder, corners[0], corners[reversed ? 2 : 1], corners[reversed ? 1 : 2]);
        a = is_fan ? a : b;
        b = c;
    }
}

void sv_gltf_add_mesh(sv_gltf *gltf, sv_gltf_mesh *mesh, const sv_gltf_transform *transform,
                      sv_builder *builder) {
    bool mirrored = sv_gltf_mirrors(transform);
    sv_corner first = {0};
    for (sv_gltf_primitive *primitive = mesh->first; primitive != NULL && gltf_ok(gltf);
         primitive = primitive->next) {
        if (primitive->draco.start != NULL) {
            sv_gltf_decode_draco(gltf, primitive);
        }
        if (!primitive->shares_vertices) {
            first = (sv_corner){builder->data.vertex_count, builder->data.uv_count};
            add_positions(gltf, primitive->positions, transform, builder);
            if (primitive->uvs != NULL) {
                add_uvs(gltf, primitive, builder);
            }
        }
        corner_reader reader = {gltf, primitive, sv_gltf_cursor_of(gltf, primitive->indices), 0,
                                first};
        add_triangles(&reader, mirrored, builder);
    }
}
