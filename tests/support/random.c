#include "support/random.h"

#include "geometry/base/vector.h"

uint64_t random_bits(random_source *source) {
    source->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = source->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

uint32_t random_below(random_source *source, uint32_t limit) {
    return (uint32_t)(random_bits(source) % limit);
}

double random_between(random_source *source, double low, double high) {
    double unit = (double)(random_bits(source) >> 11) * 0x1p-53;
    return low + (high - low) * unit;
}

sv_vec3 random_point(random_source *source, double extent) {
    sv_vec3 point;
    point.x = random_between(source, -extent, extent);
    point.y = random_between(source, -extent, extent);
    point.z = random_between(source, -extent, extent);
    return point;
}

sv_transform random_transform(random_source *source) {
    for (;;) {
        sv_vec3 x = random_point(source, 2);
        sv_vec3 y = random_point(source, 2);
        sv_vec3 z = random_point(source, 2);
        sv_vec3 at = random_point(source, 10);
        double matrix[16] = {x.x, x.y, x.z, 0, y.x,  y.y,  y.z,  0,
                             z.x, z.y, z.z, 0, at.x, at.y, at.z, 1};
        bool well_conditioned = fabs(vec3_dot(vec3_cross(x, y), z)) > 0.5;
        sv_transform transform;
        if (well_conditioned && sv_transform_from_matrix(matrix, &transform, NULL) == SV_OK) {
            return transform;
        }
    }
}
