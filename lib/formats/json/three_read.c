/* three.js's BufferGeometry.toJSON(): positions, UVs, the index and groups. */
#include "formats/json/three.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

#include <inttypes.h>

typedef struct geometry {
    const sv_source *source;
    sv_builder *builder;
    sv_span data, position, uv, index, groups;
} geometry;

static sv_span member_of(sv_span object, const char *name) {
    sv_span value;
    sv_json_find(object, &name, 1, &value);
    return value;
}

static bool names_a_geometry(sv_span type) {
    static const char ending[] = "geometry\"";
    size_t size = sizeof ending - 1;
    return type.size > size && span_is_keyword((sv_span){span_end(type) - size, size}, ending);
}

static bool is_object_3d(sv_span root) {
    return member_of(member_of(root, "object"), "type").start != NULL;
}

bool sv_three_detect(sv_span root) {
    return names_a_geometry(member_of(root, "type")) ||
           member_of(member_of(root, "data"), "attributes").start != NULL ||
           names_a_geometry(member_of(member_of(root, "metadata"), "type")) || is_object_3d(root);
}

static sv_status explain_missing_positions(const geometry *three, sv_span root) {
    if (is_object_3d(root)) {
        return SV_FAIL_AT(three->source, root.start,
                          "this is a three.js object or scene; send mesh.geometry.toJSON() for one "
                          "mesh, or a GLB from GLTFExporter for several");
    }
    if (member_of(three->data, "vertices").start != NULL) {
        return SV_FAIL_AT(three->source, root.start,
                          "this is the retired Geometry format of three.js; export it as OBJ");
    }
    if (three->data.start == NULL) {
        return SV_FAIL_AT(three->source, root.start,
                          "a parametric three.js geometry is saved without its vertices; send "
                          "new BufferGeometry().copy(g).toJSON() instead of g.toJSON()");
    }
    return SV_FAIL_AT(three->source, three->data.start,
                      "the BufferGeometry has no \"position\" attribute; set one before toJSON()");
}

static sv_status read_attributes(const geometry *three) {
    const sv_mesh_data *data = &three->builder->data;
    sv_status status =
        sv_three_read_attribute(three->source, three->data, "position", three->position,
                                sv_json_take_vertex, three->builder);
    if (status == SV_OK && three->uv.start != NULL) {
        status = sv_three_read_attribute(three->source, three->data, "uv", three->uv,
                                         sv_json_take_uv, three->builder);
    }
    if (status == SV_OK && data->uv_count > 0 && data->uv_count < data->vertex_count) {
        return SV_FAIL_AT(three->source, three->uv.start,
                          "\"uv\" has %" PRIu32 " items for %" PRIu32
                          " positions; give each one, or delete the attribute",
                          data->uv_count, data->vertex_count);
    }
    return status;
}

/* Adds the corner that has `place` others before it. */
static sv_status add_corner(sv_builder *builder, uint32_t vertex, size_t place) {
    sv_corner corner = {vertex, builder->data.uv_count > 0 ? vertex : SV_NONE};
    sv_status status = sv_builder_add_corner(builder, corner);
    return status == SV_OK && place % 3 == 2 ? sv_builder_end_polygon(builder) : status;
}

static sv_status check_whole_triangles(const geometry *three, sv_span where, size_t corner_count) {
    if (corner_count % 3 == 0) {
        return SV_OK;
    }
    return SV_FAIL_AT(three->source, where.start,
                      "the geometry has %zu %s, which is not a multiple of 3; send that of a Mesh, "
                      "since points and lines have no triangles",
                      corner_count,
                      three->index.start != NULL ? "indices" : "positions and no index");
}

static sv_status read_unindexed(const geometry *three) {
    uint32_t count = three->builder->data.vertex_count;
    sv_status status = check_whole_triangles(three, three->position, count);
    for (uint32_t i = 0; i < count && status == SV_OK; i++) {
        status = add_corner(three->builder, i, i);
    }
    return status;
}

static sv_status read_index(const geometry *three) {
    uint32_t vertex_count = three->builder->data.vertex_count;
    sv_span array = member_of(three->index, "array");
    sv_json_list list =
        sv_json_list_of(three->source, "index", array.start != NULL ? array : three->index);
    sv_span item;
    while (sv_json_list_next(&list, &item)) {
        uint32_t vertex;
        if (!sv_json_index(item, &vertex) || vertex >= vertex_count) {
            sv_quote quote = sv_quote_of(item);
            return SV_FAIL_AT(three->source, item.start,
                              "\"index\" has %s where a whole number below %" PRIu32
                              ", the count of positions, belongs",
                              quote.text, vertex_count);
        }
        list.status = add_corner(three->builder, vertex, list.count - 1);
    }
    return list.status == SV_OK ? check_whole_triangles(three, three->index, list.count)
                                : list.status;
}

static void find_members(geometry *three, sv_span root) {
    three->data = member_of(root, "data");
    sv_span members[3];
    sv_json_find(three->data, (const char *const[]){"attributes", "index", "groups"}, 3, members);
    sv_span attributes[3];
    sv_json_find(members[0], (const char *const[]){"position", "uv", "index"}, 3, attributes);
    three->position = attributes[0];
    three->uv = attributes[1];
    /* Early releases kept the index among the attributes; now that name is free for any use. */
    bool is_early = span_is_keyword(member_of(attributes[2], "type"), "\"uint16array\"") ||
                    span_is_keyword(member_of(attributes[2], "type"), "\"uint32array\"");
    is_early = is_early && member_of(attributes[2], "normalized").start == NULL;
    three->index = members[1].start == NULL && is_early ? attributes[2] : members[1];
    three->groups = members[2];
}

sv_status sv_three_read(const sv_source *source, sv_span root, sv_builder *builder) {
    geometry three = {.source = source, .builder = builder};
    find_members(&three, root);
    if (three.position.start == NULL) {
        return explain_missing_positions(&three, root);
    }
    sv_status status = read_attributes(&three);
    if (status == SV_OK) {
        status = three.index.start != NULL ? read_index(&three) : read_unindexed(&three);
    }
    return status == SV_OK ? sv_three_read_groups(three.groups, builder) : status;
}
