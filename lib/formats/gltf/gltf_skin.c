#include "formats/gltf/gltf_skin.h"

#include "formats/gltf/gltf_accessor.h"
#include "formats/gltf/gltf_hierarchy.h"

#include <inttypes.h>

enum {
    MAX_JOINTS = 1 << 20 /* of all skins together */
};

static uint32_t count_joints(sv_gltf *gltf, sv_span joints) {
    sv_json_iterator elements = sv_gltf_elements(gltf, joints);
    uint32_t count = 0;
    for (sv_span joint; gltf_ok(gltf) && sv_json_next(&elements, NULL, &joint); count++) {
        if (++gltf->joint_count > MAX_JOINTS) {
            sv_gltf_fail_too_large(gltf, "the glTF's skins have more than 1048576 joints; export "
                                         "it with the pose applied to the meshes");
        }
    }
    return count;
}

static void read_joints(sv_gltf *gltf, sv_span json, sv_span joints, sv_gltf_skin *skin) {
    const sv_gltf_accessor *matrices =
        sv_gltf_accessor_at(gltf, sv_gltf_member(gltf, json, "inverseBindMatrices"), 16);
    if (matrices != NULL && matrices->count < skin->joint_count) {
        sv_gltf_fail(gltf, json,
                     "a skin has %" PRIu32 " inverse bind matrices for %" PRIu32
                     " joints; export the file again",
                     matrices->count, skin->joint_count);
    }
    sv_gltf_charge_deformation(gltf, matrices != NULL ? matrices->sparse_count : 0);
    sv_gltf_cursor cursor = sv_gltf_cursor_of(gltf, matrices);
    sv_json_iterator elements = sv_gltf_elements(gltf, joints);
    sv_span joint;
    for (uint32_t i = 0; gltf_ok(gltf) && sv_json_next(&elements, NULL, &joint); i++) {
        sv_gltf_transform inverse_bind = gltf_identity();
        if (matrices != NULL) {
            double matrix[16];
            sv_gltf_next(&cursor, matrix);
            inverse_bind = sv_gltf_transform_of_matrix(matrix);
        }
        sv_gltf_transform global = sv_gltf_global_transform(gltf, joint);
        skin->joints[i] = sv_gltf_compose(&global, &inverse_bind);
    }
}

const sv_gltf_skin *sv_gltf_skin_at(sv_gltf *gltf, sv_span index) {
    sv_gltf_item *item = sv_gltf_item_at(gltf, SV_GLTF_SKINS, index);
    if (item == NULL) {
        return NULL;
    }
    if (item->parsed == NULL) {
        sv_span joints = sv_gltf_require(gltf, item->json, "joints");
        uint32_t count = count_joints(gltf, joints);
        sv_gltf_skin *skin = sv_gltf_allocate(gltf, sizeof *skin + count * sizeof *skin->joints);
        if (skin != NULL) {
            skin->joint_count = count;
            read_joints(gltf, item->json, joints, skin);
        }
        item->parsed = skin;
    }
    return gltf_ok(gltf) ? item->parsed : NULL;
}
