#include "formats/gltf/gltf_extensions.h"

static const char *const IMPLEMENTED[] = {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                          "KHR_meshopt_compression",    "KHR_mesh_quantization",
                                          "EXT_mesh_gpu_instancing",    NULL};

/* These leave the shape of the triangles as it is. */
static const char *const IGNORED[] = {"KHR_materials_anisotropy",
                                      "KHR_materials_clearcoat",
                                      "KHR_materials_common",
                                      "KHR_materials_diffuse_transmission",
                                      "KHR_materials_dispersion",
                                      "KHR_materials_emissive_strength",
                                      "KHR_materials_ior",
                                      "KHR_materials_iridescence",
                                      "KHR_materials_pbrSpecularGlossiness",
                                      "KHR_materials_sheen",
                                      "KHR_materials_specular",
                                      "KHR_materials_subsurface",
                                      "KHR_materials_translucency",
                                      "KHR_materials_transmission",
                                      "KHR_materials_unlit",
                                      "KHR_materials_variants",
                                      "KHR_materials_volume",
                                      "KHR_materials_volume_scatter",
                                      "EXT_materials_bump",
                                      "ADOBE_materials_clearcoat_specular",
                                      "ADOBE_materials_clearcoat_tint",
                                      "ADOBE_materials_thin_transparency",
                                      "NV_materials_mdl",
                                      "VRMC_materials_mtoon",
                                      "VRMC_materials_hdr_emissiveMultiplier",
                                      "KHR_texture_basisu",
                                      "KHR_texture_transform",
                                      "KHR_texture_procedurals",
                                      "EXT_texture_astc",
                                      "EXT_texture_avif",
                                      "EXT_texture_webp",
                                      "GOOGLE_texture_basis",
                                      "MSFT_texture_dds",
                                      "MPEG_texture_video",
                                      "MSFT_packing_normalRoughnessMetallic",
                                      "MSFT_packing_occlusionRoughnessMetallic",
                                      "KHR_technique_webgl",
                                      "KHR_techniques_webgl",
                                      "KHR_blend",
                                      "KHR_lights",
                                      "KHR_lights_punctual",
                                      "EXT_lights_ies",
                                      "EXT_lights_image_based",
                                      "KHR_animation_pointer",
                                      "MPEG_animation_timing",
                                      "KHR_audio",
                                      "KHR_audio_emitter",
                                      "MSFT_audio_emitter",
                                      "OMI_audio_emitter",
                                      "MPEG_audio_spatial",
                                      "KHR_physics_rigid_bodies",
                                      "KHR_implicit_shapes",
                                      "OMI_physics_body",
                                      "OMI_physics_joint",
                                      "OMI_physics_shape",
                                      "KHR_interactivity",
                                      "KHR_node_hoverability",
                                      "KHR_node_selectability",
                                      "KHR_node_visibility",
                                      "KHR_xmp",
                                      "KHR_xmp_json_ld",
                                      "EXT_structural_metadata",
                                      "EXT_feature_metadata",
                                      "EXT_mesh_features",
                                      "EXT_instance_features",
                                      "AGI_stk_metadata",
                                      "CESIUM_primitive_outline",
                                      "CESIUM_RTC",
                                      "MSFT_lod",
                                      NULL};

static bool is_listed(sv_span name, const char *const *list) {
    while (*list != NULL && !sv_gltf_is_string(name, *list)) {
        list++;
    }
    return *list != NULL;
}

bool sv_gltf_supports_extension(sv_span name) {
    return is_listed(name, IMPLEMENTED) || is_listed(name, IGNORED);
}
