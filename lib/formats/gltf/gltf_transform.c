#include "formats/gltf/gltf_transform.h"

sv_gltf_transform sv_gltf_transform_of_pose(const sv_gltf_pose *pose) {
    double x = pose->rotation[0];
    double y = pose->rotation[1];
    double z = pose->rotation[2];
    double w = pose->rotation[3];
    /* Rounded and quantised quaternions are not quite of unit length. */
    double squared = x * x + y * y + z * z + w * w;
    double s = squared > 0 ? 2 / squared : 0;
    sv_vec3 x_axis = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    sv_vec3 y_axis = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    sv_vec3 z_axis = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (sv_gltf_transform){vec3_scale(x_axis, pose->scale[0]),
                               vec3_scale(y_axis, pose->scale[1]),
                               vec3_scale(z_axis, pose->scale[2]),
                               {pose->translation[0], pose->translation[1], pose->translation[2]}};
}

sv_gltf_transform sv_gltf_transform_of_matrix(const double m[16]) {
    return (sv_gltf_transform){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

sv_gltf_transform sv_gltf_transform_of_node(sv_gltf *gltf, sv_span node) {
    sv_span matrix = sv_gltf_member(gltf, node, "matrix");
    if (matrix.start != NULL) {
        double m[16] = {0};
        sv_gltf_numbers(gltf, matrix, m, 16);
        return sv_gltf_transform_of_matrix(m);
    }
    sv_gltf_pose pose = gltf_rest_pose();
    sv_gltf_numbers(gltf, sv_gltf_member(gltf, node, "translation"), pose.translation, 3);
    sv_gltf_numbers(gltf, sv_gltf_member(gltf, node, "rotation"), pose.rotation, 4);
    sv_gltf_numbers(gltf, sv_gltf_member(gltf, node, "scale"), pose.scale, 3);
    return sv_gltf_transform_of_pose(&pose);
}

sv_gltf_transform sv_gltf_compose(const sv_gltf_transform *parent, const sv_gltf_transform *child) {
    return (sv_gltf_transform){gltf_turn(parent, child->x), gltf_turn(parent, child->y),
                               gltf_turn(parent, child->z), gltf_place(parent, child->origin)};
}

bool sv_gltf_mirrors(const sv_gltf_transform *transform) {
    /* Unit axes, because the determinant of a tiny scale underflows. */
    sv_gltf_transform unit;
    return vec3_normalize(transform->x, &unit.x) && vec3_normalize(transform->y, &unit.y) &&
           vec3_normalize(transform->z, &unit.z) &&
           vec3_dot(vec3_cross(unit.x, unit.y), unit.z) < 0;
}
