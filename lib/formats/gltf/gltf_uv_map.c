/* The range of quantised UVs, which KHR_mesh_quantization keeps in the material's textures. */
#include "formats/gltf/gltf_mesh.h"
#include "formats/text/ascii.h"

static const char TRANSFORM[] = "KHR_texture_transform";

static bool is_texture_on_first_set(sv_gltf *gltf, sv_span value) {
    sv_span transform = sv_gltf_extension(gltf, value, TRANSFORM);
    uint32_t set = sv_gltf_integer(gltf, sv_gltf_member(gltf, value, "texCoord"), 0);
    set = sv_gltf_integer(gltf, sv_gltf_member(gltf, transform, "texCoord"), set);
    return set == 0 && sv_gltf_member(gltf, value, "index").start != NULL;
}

/* Walks an object; anything else is empty. */
static sv_json_iterator members_of(sv_gltf *gltf, sv_span object) {
    bool has_members = json_is_object(object) && sv_gltf_charge(gltf, object);
    return sv_json_iterate(has_members ? object : span_of("{}"));
}

/* Such as that of sheen or a clear coat. */
static sv_span texture_in_extensions(sv_gltf *gltf, sv_span material) {
    sv_json_iterator extensions = members_of(gltf, sv_gltf_member(gltf, material, "extensions"));
    for (sv_span extension; sv_json_next(&extensions, NULL, &extension);) {
        sv_json_iterator members = members_of(gltf, extension);
        for (sv_span member; sv_json_next(&members, NULL, &member);) {
            if (is_texture_on_first_set(gltf, member)) {
                return member;
            }
        }
    }
    return (sv_span){NULL, 0};
}

/* Every texture's transform holds the range, but also that texture's own tiling. So the one that is
 * least likely to be tiled decides, even when it has no transform. */
static sv_span leading_texture(sv_gltf *gltf, sv_span material) {
    sv_span metallic = sv_gltf_member(gltf, material, "pbrMetallicRoughness");
    sv_span glossy = sv_gltf_extension(gltf, material, "KHR_materials_pbrSpecularGlossiness");
    const struct {
        sv_span owner;
        const char *name;
    } slots[] = {{metallic, "baseColorTexture"},         {glossy, "diffuseTexture"},
                 {material, "occlusionTexture"},         {material, "emissiveTexture"},
                 {metallic, "metallicRoughnessTexture"}, {material, "normalTexture"}};
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
        sv_span texture = sv_gltf_member(gltf, slots[i].owner, slots[i].name);
        if (is_texture_on_first_set(gltf, texture)) {
            return texture;
        }
    }
    return texture_in_extensions(gltf, material);
}

static sv_gltf_uv_map read_uv_map(sv_gltf *gltf, sv_span transform) {
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    double angle = 0;
    sv_gltf_numbers(gltf, sv_gltf_member(gltf, transform, "offset"), offset, 2);
    sv_gltf_numbers(gltf, sv_gltf_member(gltf, transform, "scale"), scale, 2);
    sv_span rotation = sv_gltf_member(gltf, transform, "rotation");
    if (rotation.start != NULL &&
        (sv_double_from_text(rotation, &angle) == 0 || !isfinite(angle))) {
        sv_gltf_fail(gltf, rotation, "a texture's rotation must be a finite number");
    }
    return (sv_gltf_uv_map){{scale[0] * cos(angle), -scale[0] * sin(angle)},
                            {scale[1] * sin(angle), scale[1] * cos(angle)},
                            {offset[0], offset[1]}};
}

sv_gltf_uv_map sv_gltf_uv_map_of(sv_gltf *gltf, sv_span primitive, const sv_gltf_accessor *uvs) {
    const sv_gltf_uv_map identity = {.along_u = {1, 0}, .along_v = {0, 1}};
    if (uvs == NULL || !gltf->is_quantized || uvs->dense.component == SV_GLTF_FLOAT) {
        return identity;
    }
    sv_gltf_item *material =
        sv_gltf_item_at(gltf, SV_GLTF_MATERIALS, sv_gltf_member(gltf, primitive, "material"));
    if (material == NULL) {
        return identity;
    }
    sv_gltf_uv_map *map = material->parsed;
    if (map == NULL) {
        material->parsed = map = sv_gltf_allocate(gltf, sizeof *map);
        if (map == NULL) {
            return identity;
        }
        *map = read_uv_map(
            gltf, sv_gltf_extension(gltf, leading_texture(gltf, material->json), TRANSFORM));
    }
    return *map;
}
