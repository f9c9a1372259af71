#include "geometry/space/segment.h"

#include <selvage/ray.h>

sv_segment_projection sv_segment_project(sv_vec3 point, sv_vec3 a, sv_vec3 b) {
    sv_vec3 along = vec3_sub(b, a);
    sv_vec3 offset = vec3_sub(point, a);
    double on_line = line_parameter(offset, along);
    double t = clamp_to_unit(on_line);
    return (sv_segment_projection){
        .point = vec3_lerp(a, b, t),
        .t = t,
        .distance = t == 1 ? vec3_distance(point, b) : vec3_distance(offset, vec3_scale(along, t)),
        .line_distance = vec3_distance(offset, vec3_scale(along, on_line)),
        .length = vec3_length(along),
    };
}
