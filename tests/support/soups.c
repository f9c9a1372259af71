#include "support/soups.h"

#include "geometry/base/vector.h"
#include "support/shapes.h"

sv_mesh_data soup_data(uint32_t triangle_count) {
    sv_mesh_data data = {.vertex_count = 3 * triangle_count, .triangle_count = triangle_count};
    data.vertices = must_allocate(data.vertex_count, sizeof *data.vertices);
    data.triangles = must_allocate(triangle_count, sizeof *data.triangles);
    for (uint32_t t = 0; t < triangle_count; t++) {
        data.triangles[t] = (sv_triangle){{3 * t, 3 * t + 1, 3 * t + 2}};
    }
    return data;
}

static sv_vec3 random_corner(random_source *source, soup_kind kind, sv_vec3 centre, int corner) {
    sv_vec3 point = vec3_add(centre, random_point(source, 0.4));
    switch (kind) {
    case SOUP_FLAT:
        return (sv_vec3){point.x, point.y, 0.3};
    case SOUP_LATTICE:
        return (sv_vec3){round(2 * point.x) / 2, round(2 * point.y) / 2, round(2 * point.z) / 2};
    case SOUP_NEEDLES:
        return corner == 0 ? random_point(source, 1) : vec3_lerp(centre, point, 0.01);
    case SOUP_IDENTICAL:
        return (sv_vec3){corner == 0, corner == 1, corner == 2};
    default:
        return point;
    }
}

sv_mesh_data random_soup_data(random_source *source, soup_kind kind, uint32_t triangle_count) {
    sv_mesh_data data = soup_data(triangle_count);
    for (uint32_t t = 0; t < triangle_count; t++) {
        sv_vec3 centre = random_point(source, 1);
        double size = kind == SOUP_EXPONENTIAL ? pow(1e-100, (double)t / triangle_count) : 1;
        for (int corner = 0; corner < 3; corner++) {
            data.vertices[3 * t + corner] =
                vec3_scale(random_corner(source, kind, centre, corner), size);
        }
    }
    return data;
}
