/* The transforms of glTF nodes. Unlike an sv_transform, one may flatten or collapse a mesh. */
#ifndef SELVAGE_GLTF_TRANSFORM_H
#define SELVAGE_GLTF_TRANSFORM_H

#include "formats/gltf/gltf_document.h"
#include "geometry/base/vector.h"

typedef struct sv_gltf_transform {
    sv_vec3 x, y, z, origin;
} sv_gltf_transform;

typedef struct sv_gltf_pose {
    double translation[3], rotation[4], scale[3];
} sv_gltf_pose;

static inline sv_gltf_pose gltf_rest_pose(void) {
    return (sv_gltf_pose){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
}

static inline sv_gltf_transform gltf_identity(void) {
    return (sv_gltf_transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
}

static inline sv_vec3 gltf_turn(const sv_gltf_transform *transform, sv_vec3 v) {
    return vec3_add(vec3_add(vec3_scale(transform->x, v.x), vec3_scale(transform->y, v.y)),
                    vec3_scale(transform->z, v.z));
}

static inline sv_vec3 gltf_place(const sv_gltf_transform *transform, sv_vec3 point) {
    return vec3_add(gltf_turn(transform, point), transform->origin);
}

sv_gltf_transform sv_gltf_transform_of_pose(const sv_gltf_pose *pose);
sv_gltf_transform sv_gltf_transform_of_matrix(const double m[16]); /* column by column */
sv_gltf_transform sv_gltf_transform_of_node(sv_gltf *gltf, sv_span node);
sv_gltf_transform sv_gltf_compose(const sv_gltf_transform *parent, const sv_gltf_transform *child);
bool sv_gltf_mirrors(const sv_gltf_transform *transform);

#endif
