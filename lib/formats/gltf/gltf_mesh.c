/* Describes a mesh's primitives from the JSON. */
#include "formats/gltf/gltf_mesh.h"

#include <inttypes.h>

static uint32_t count_triangles(sv_gltf *gltf, const sv_gltf_primitive *primitive) {
    const sv_gltf_accessor *corners =
        primitive->indices != NULL ? primitive->indices : primitive->positions;
    if (primitive->mode != SV_GLTF_TRIANGLES) {
        return corners->count < 3 ? 0 : corners->count - 2;
    }
    if (corners->count % 3 != 0) {
        sv_gltf_fail(gltf, corners->json,
                     "a primitive of triangles has %" PRIu32
                     " corners, which is not a multiple of 3; export the file again",
                     corners->count);
    }
    return corners->count / 3;
}

static const sv_gltf_accessor *accessor_at(sv_gltf *gltf, sv_span index, uint32_t width,
                                           bool is_in_draco) {
    return is_in_draco ? sv_gltf_declaration_at(gltf, index, width)
                       : sv_gltf_accessor_at(gltf, index, width);
}

static void read_accessors(sv_gltf *gltf, sv_span json, sv_gltf_primitive *primitive) {
    sv_span attributes = sv_gltf_require(gltf, json, "attributes");
    primitive->draco = sv_gltf_extension(gltf, json, "KHR_draco_mesh_compression");
    bool has_draco = primitive->draco.start != NULL;
    primitive->positions =
        accessor_at(gltf, sv_gltf_member(gltf, attributes, "POSITION"), 3, has_draco);
    if (primitive->positions == NULL) {
        return;
    }
    sv_span draco_ids = sv_gltf_member(gltf, primitive->draco, "attributes");
    bool has_draco_uvs = sv_gltf_member(gltf, draco_ids, "TEXCOORD_0").start != NULL;
    primitive->uvs =
        accessor_at(gltf, sv_gltf_member(gltf, attributes, "TEXCOORD_0"), 2, has_draco_uvs);
    primitive->indices = accessor_at(gltf, sv_gltf_member(gltf, json, "indices"), 1, has_draco);
    if (!has_draco) {
        sv_gltf_check_backed(gltf, primitive->positions);
        sv_gltf_check_backed(gltf, primitive->indices);
    }
}

/* Points, lines and primitives without positions come back with no triangles. */
static sv_gltf_primitive read_primitive(sv_gltf *gltf, sv_span json) {
    sv_gltf_primitive primitive = {0};
    uint32_t mode = sv_gltf_integer(gltf, sv_gltf_member(gltf, json, "mode"), SV_GLTF_TRIANGLES);
    if (mode > SV_GLTF_FAN) {
        sv_gltf_fail(gltf, json, "%" PRIu32 " is no primitive mode of glTF 2.0", mode);
    } else if (mode >= SV_GLTF_TRIANGLES) {
        primitive.mode = (sv_gltf_mode)mode;
        read_accessors(gltf, json, &primitive);
    }
    if (primitive.positions != NULL) {
        primitive.uv_map = sv_gltf_uv_map_of(gltf, json, primitive.uvs);
        primitive.triangle_count = count_triangles(gltf, &primitive);
    }
    return primitive;
}

static bool is_same_vec2(sv_vec2 a, sv_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* Exporters write a mesh of several materials as primitives over one list of vertices. */
static bool have_same_vertices(const sv_gltf_primitive *a, const sv_gltf_primitive *b) {
    return a->positions == b->positions && a->uvs == b->uvs && a->draco.start == NULL &&
           b->draco.start == NULL && is_same_vec2(a->uv_map.along_u, b->uv_map.along_u) &&
           is_same_vec2(a->uv_map.along_v, b->uv_map.along_v) &&
           is_same_vec2(a->uv_map.origin, b->uv_map.origin);
}

static void read_primitives(sv_gltf *gltf, sv_span array, sv_gltf_mesh *mesh) {
    sv_json_iterator elements = sv_gltf_elements(gltf, array);
    sv_gltf_primitive *last = NULL;
    for (sv_span json; gltf_ok(gltf) && sv_json_next(&elements, NULL, &json);) {
        sv_gltf_primitive primitive = read_primitive(gltf, json);
        sv_gltf_primitive *kept =
            primitive.triangle_count > 0 ? sv_gltf_allocate(gltf, sizeof *kept) : NULL;
        if (kept == NULL) {
            continue;
        }
        *kept = primitive;
        kept->shares_vertices = last != NULL && have_same_vertices(last, kept);
        mesh->vertex_count += kept->shares_vertices ? 0 : kept->positions->count;
        mesh->triangle_count += kept->triangle_count;
        *(last != NULL ? &last->next : &mesh->first) = kept;
        last = kept;
    }
}

sv_gltf_mesh *sv_gltf_mesh_of(sv_gltf *gltf, sv_gltf_item *item) {
    if (item == NULL) {
        return NULL;
    }
    if (item->parsed == NULL) {
        sv_gltf_mesh *mesh = item->parsed = sv_gltf_allocate(gltf, sizeof *mesh);
        if (mesh != NULL) {
            mesh->name = sv_gltf_member(gltf, item->json, "name");
            read_primitives(gltf, sv_gltf_member(gltf, item->json, "primitives"), mesh);
        }
    }
    return gltf_ok(gltf) ? item->parsed : NULL;
}
