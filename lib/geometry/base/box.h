/* Growing a box around finite points. Comparisons, because fmin and fmax are library calls. */
#ifndef SELVAGE_BOX_H
#define SELVAGE_BOX_H

#include <selvage/mesh.h>

static inline sv_box box_around(sv_vec3 point) {
    return (sv_box){point, point};
}

static inline void box_include(sv_box *box, sv_vec3 point) {
    box->min.x = box->min.x < point.x ? box->min.x : point.x;
    box->min.y = box->min.y < point.y ? box->min.y : point.y;
    box->min.z = box->min.z < point.z ? box->min.z : point.z;
    box->max.x = box->max.x > point.x ? box->max.x : point.x;
    box->max.y = box->max.y > point.y ? box->max.y : point.y;
    box->max.z = box->max.z > point.z ? box->max.z : point.z;
}

#endif
