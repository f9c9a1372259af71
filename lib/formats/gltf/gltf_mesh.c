/* A mesh's primitives are described once from the JSON, and added to the builder for each instance.
 */
#include "formats/gltf/gltf_mesh.h"

#include "formats/gltf/gltf_deform.h"
#include "formats/read/invalid_vertices.h"

#include <inttypes.h>
#include <stdio.h>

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

sv_span sv_gltf_influence(sv_gltf *gltf, sv_span attributes, uint32_t place) {
    char name[32];
    snprintf(name, sizeof name, "%s_%" PRIu32, place % 2 == 0 ? "JOINTS" : "WEIGHTS", place / 2);
    return sv_gltf_member(gltf, attributes, name);
}

static uint32_t count_influences(sv_gltf *gltf, sv_span attributes) {
    for (uint32_t count = 0; count <= SV_GLTF_MAX_INFLUENCES; count += 2) {
        bool has_joints = sv_gltf_influence(gltf, attributes, count).start != NULL;
        bool has_weights = sv_gltf_influence(gltf, attributes, count + 1).start != NULL;
        if (has_joints != has_weights) {
            sv_gltf_fail(gltf, attributes,
                         "a primitive has only one of JOINTS_%" PRIu32 " and WEIGHTS_%" PRIu32
                         "; export the file again",
                         count / 2, count / 2);
        }
        if (!has_joints || !has_weights) {
            return count;
        }
    }
    sv_gltf_fail_too_large(gltf, "a primitive has more than 8 sets of joints; export it with at "
                                 "most 32 joints for each vertex");
    return 0;
}

static void read_influences(sv_gltf *gltf, sv_span draco_ids, sv_gltf_primitive *primitive) {
    uint32_t count = count_influences(gltf, primitive->attributes);
    if (count > 0) {
        primitive->influences =
            (const sv_gltf_accessor **)sv_gltf_allocate(gltf, count * sizeof(void *));
    }
    for (uint32_t i = 0; primitive->influences != NULL && i < count; i++) {
        bool is_in_draco = sv_gltf_influence(gltf, draco_ids, i).start != NULL;
        primitive->influences[primitive->influence_count++] =
            accessor_at(gltf, sv_gltf_influence(gltf, primitive->attributes, i), 4, is_in_draco);
    }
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
    primitive->attributes = attributes;
    primitive->targets = sv_gltf_member(gltf, json, "targets");
    if (gltf->tables[SV_GLTF_SKINS].count > 0) {
        read_influences(gltf, draco_ids, primitive);
    }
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

static bool is_same_text(sv_span a, sv_span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.start, b.start, a.size) == 0);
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
        kept->shares_deformed_vertices = kept->shares_vertices &&
                                         is_same_text(last->attributes, kept->attributes) &&
                                         is_same_text(last->targets, kept->targets);
        mesh->deformed_vertex_count += kept->shares_deformed_vertices ? 0 : kept->positions->count;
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
            mesh->weights =
                sv_gltf_effective_weights(gltf, sv_gltf_member(gltf, item->json, "weights"));
            read_primitives(gltf, sv_gltf_member(gltf, item->json, "primitives"), mesh);
        }
    }
    return gltf_ok(gltf) ? item->parsed : NULL;
}

/* Adding one instance. */

static void add_position(sv_gltf *gltf, const sv_gltf_accessor *positions, sv_vec3 position,
                         sv_builder *builder) {
    if (!vec3_is_finite(position)) {
        position = sv_invalid_vertex_in_text(gltf->source, positions->json.start);
    }
    gltf->status = sv_builder_add_vertex(builder, position);
}

/* Returns whether the primitive is mirrored. Under a skin, most of its vertices decide, so that its
 * triangles stay consistently wound. */
static bool add_positions(sv_gltf *gltf, const sv_gltf_primitive *primitive,
                          const sv_gltf_placement *placement, sv_builder *builder) {
    const sv_gltf_accessor *positions = primitive->positions;
    sv_gltf_transform transform = sv_gltf_compose(&placement->node, &placement->instance);
    bool is_skinned = placement->skin != NULL && primitive->influence_count > 0;
    sv_gltf_skin_cursor skin;
    if (is_skinned) {
        sv_gltf_skin_open(gltf, primitive, placement->skin, &skin);
    }
    sv_gltf_morph_cursor cursor =
        sv_gltf_morph_open(gltf, primitive, placement->weights, "POSITION", positions);
    uint32_t mirrored_count = 0;
    for (uint32_t i = 0; i < positions->count && gltf_ok(gltf); i++) {
        double xyz[3];
        sv_gltf_morph_next(&cursor, xyz);
        if (is_skinned) {
            sv_gltf_transform blend = sv_gltf_skin_next(gltf, &skin);
            transform = sv_gltf_compose(&placement->instance, &blend);
            mirrored_count += sv_gltf_mirrors(&transform);
        }
        if (gltf_ok(gltf)) {
            add_position(gltf, positions, gltf_place(&transform, (sv_vec3){xyz[0], xyz[1], xyz[2]}),
                         builder);
        }
    }
    sv_gltf_morph_close(&cursor);
    return is_skinned ? mirrored_count > positions->count / 2 : sv_gltf_mirrors(&transform);
}

static void add_uvs(sv_gltf *gltf, const sv_gltf_primitive *primitive, sv_span weights,
                    sv_builder *builder) {
    if (primitive->uvs->count != primitive->positions->count) {
        sv_gltf_fail(gltf, primitive->uvs->json,
                     "a primitive has %" PRIu32 " UVs for %" PRIu32
                     " positions; export the file again",
                     primitive->uvs->count, primitive->positions->count);
    }
    const sv_gltf_uv_map *map = &primitive->uv_map;
    sv_gltf_morph_cursor cursor =
        sv_gltf_morph_open(gltf, primitive, weights, "TEXCOORD_0", primitive->uvs);
    for (uint32_t i = 0; i < primitive->uvs->count && gltf_ok(gltf); i++) {
        double stored[2];
        sv_gltf_morph_next(&cursor, stored);
        double u = map->origin.x + stored[0] * map->along_u.x + stored[1] * map->along_v.x;
        double v = map->origin.y + stored[0] * map->along_u.y + stored[1] * map->along_v.y;
        /* Unwrappers leave NaN on degenerate faces, which is no reason to refuse the shape. */
        bool is_usable = isfinite(u) && isfinite(v);
        gltf->status =
            sv_builder_add_uv(builder, is_usable ? (sv_vec2){u, 1 - v} : (sv_vec2){0, 0});
    }
    sv_gltf_morph_close(&cursor);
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

void sv_gltf_add_mesh(sv_gltf *gltf, sv_gltf_mesh *mesh, const sv_gltf_placement *placement,
                      sv_builder *builder) {
    bool mirrored = false;
    sv_corner first = {0};
    for (sv_gltf_primitive *primitive = mesh->first; primitive != NULL && gltf_ok(gltf);
         primitive = primitive->next) {
        if (primitive->draco.start != NULL) {
            sv_gltf_decode_draco(gltf, primitive);
        }
        bool is_shared = gltf_deforms(placement) ? primitive->shares_deformed_vertices
                                                 : primitive->shares_vertices;
        if (!is_shared) {
            first = (sv_corner){builder->data.vertex_count, builder->data.uv_count};
            mirrored = add_positions(gltf, primitive, placement, builder);
            if (primitive->uvs != NULL) {
                add_uvs(gltf, primitive, placement->weights, builder);
            }
        }
        corner_reader reader = {gltf, primitive, sv_gltf_cursor_of(gltf, primitive->indices), 0,
                                first};
        add_triangles(&reader, mirrored, builder);
    }
}
