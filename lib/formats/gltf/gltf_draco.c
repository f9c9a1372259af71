/* KHR_draco_mesh_compression: turns a compressed primitive into a plain one. */
#include "formats/gltf/draco.h"
#include "formats/gltf/gltf_mesh.h"

typedef struct decoded_accessor {
    sv_gltf_accessor accessor;
    sv_gltf_view view;
} decoded_accessor;

static void *allocate(void *gltf, size_t size) {
    return sv_gltf_allocate(gltf, size);
}

/* An accessor like `declared` over decoded bytes: indices for a width of 1, and else floats. */
static const sv_gltf_accessor *accessor_over(sv_gltf *gltf, const sv_gltf_accessor *declared,
                                             const char *bytes, uint32_t count, uint32_t width) {
    decoded_accessor *decoded = sv_gltf_allocate(gltf, sizeof *decoded);
    if (decoded == NULL) {
        return declared;
    }
    decoded->view = (sv_gltf_view){.bytes = bytes, .size = (size_t)count * width * 4};
    decoded->accessor = (sv_gltf_accessor){
        .json = declared->json,
        .count = count,
        .width = width,
        .divisor = width == 1 ? 0 : declared->divisor,
        .dense = {&decoded->view, 0, width * 4, width == 1 ? SV_GLTF_UNSIGNED_INT : SV_GLTF_FLOAT}};
    return &decoded->accessor;
}

static void report(sv_gltf *gltf, sv_span draco, sv_draco_result result) {
    if (result == SV_DRACO_OUT_OF_MEMORY) {
        sv_gltf_fail_out_of_memory(gltf);
    } else if (result == SV_DRACO_UNKNOWN_VERSION) {
        sv_gltf_fail(gltf, draco,
                     "this Draco codec version cannot be decoded; export with Draco's bitstream "
                     "2.2, or uncompressed");
    } else if (result == SV_DRACO_OVERSIZED) {
        sv_gltf_fail(gltf, draco,
                     "the Draco data declares more triangles, vertices or attributes than its "
                     "accessors and its size allow; export the file again, or uncompressed");
    } else {
        sv_gltf_fail(gltf, draco, "the Draco data is damaged; export the file again");
    }
}

/* The primitive's attributes that Draco holds, each with the accessor that it replaces. */
typedef struct attribute_list {
    size_t count;
    sv_draco_attribute attributes[2 + SV_GLTF_MAX_INFLUENCES];
    const sv_gltf_accessor **accessors[2 + SV_GLTF_MAX_INFLUENCES];
} attribute_list;

static void list_attribute(sv_gltf *gltf, sv_span id, const sv_gltf_accessor **accessor,
                           attribute_list *list) {
    if (id.start != NULL && *accessor != NULL) {
        list->attributes[list->count] = (sv_draco_attribute){.id = sv_gltf_integer(gltf, id, 0),
                                                             .width = (uint8_t)(*accessor)->width};
        list->accessors[list->count++] = accessor;
    }
}

static void list_attributes(sv_gltf *gltf, sv_gltf_primitive *primitive, attribute_list *list) {
    sv_span ids = sv_gltf_require(gltf, primitive->draco, "attributes");
    list_attribute(gltf, sv_gltf_require(gltf, ids, "POSITION"), &primitive->positions, list);
    list_attribute(gltf, sv_gltf_member(gltf, ids, "TEXCOORD_0"), &primitive->uvs, list);
    for (uint32_t i = 0; i < primitive->influence_count; i++) {
        list_attribute(gltf, sv_gltf_influence(gltf, ids, i), &primitive->influences[i], list);
    }
}

static sv_draco_request request_for(sv_gltf *gltf, const sv_gltf_primitive *primitive,
                                    attribute_list *list) {
    sv_draco_request request = {.attributes = list->attributes,
                                .attribute_count = list->count,
                                .allocate = allocate,
                                .context = gltf};
    /* Draco splits and joins vertices, and exporters do not always correct the accessor's count. */
    uint32_t corners = 3 * primitive->triangle_count;
    request.max_vertices =
        corners > primitive->positions->count ? corners : primitive->positions->count;
    request.max_triangles = primitive->triangle_count;
    sv_gltf_view *view =
        sv_gltf_view_at(gltf, sv_gltf_require(gltf, primitive->draco, "bufferView"));
    if (view != NULL) {
        request.bytes = sv_gltf_view_bytes(gltf, view);
        request.size = view->size;
        /* Many primitives may name one large stream. */
        sv_gltf_charge(gltf, (sv_span){request.bytes, request.size});
    }
    return request;
}

void sv_gltf_decode_draco(sv_gltf *gltf, sv_gltf_primitive *primitive) {
    attribute_list list = {0};
    list_attributes(gltf, primitive, &list);
    sv_draco_request request = request_for(gltf, primitive, &list);
    if (!gltf_ok(gltf)) {
        return;
    }
    sv_draco_mesh mesh;
    sv_draco_result result = sv_draco_decode(&request, &mesh);
    if (result != SV_DRACO_OK) {
        report(gltf, primitive->draco, result);
        return;
    }
    for (size_t i = 0; i < list.count; i++) {
        *list.accessors[i] = accessor_over(gltf, *list.accessors[i], list.attributes[i].values,
                                           mesh.vertex_count, list.attributes[i].width);
    }
    primitive->indices =
        accessor_over(gltf, primitive->positions, mesh.indices, 3 * mesh.triangle_count, 1);
    primitive->mode = SV_GLTF_TRIANGLES;
    primitive->triangle_count = mesh.triangle_count;
    primitive->draco = (sv_span){NULL, 0};
}
