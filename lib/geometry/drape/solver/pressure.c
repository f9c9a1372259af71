#include "geometry/drape/solver/pressure.h"

static sv_vec3 weighted_mean(const sv_sheet *sheet, const sv_vec3 *vectors) {
    sv_vec3 sum = {0};
    double weight = 0;
    for (uint32_t v = 0; v < sheet->count; v++) {
        sum = moved(sum, vectors[v], sheet->traits[v].weight);
        weight += sheet->traits[v].weight;
    }
    return vec3_scale(sum, 1 / weight);
}

/* Sets each load to its particle's unit normal, and gives a volume that is negative if the normals
 * point inwards. */
static double load_with_normals(const sv_sheet *sheet, sv_vec3 centre, sv_vec3 *loads) {
    double volume = 0;
    memset(loads, 0, sheet->count * sizeof *loads);
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        sv_corners corners = corners_of(sheet->position, sheet->triangles[t]);
        sv_vec3 area = area_vector(&corners);
        volume += vec3_dot(area, vec3_sub(corners.at[0], centre));
        for (int corner = 0; corner < 3; corner++) {
            sv_vec3 *load = &loads[sheet->triangles[t].v[corner]];
            *load = vec3_add(*load, area);
        }
    }
    for (uint32_t v = 0; v < sheet->count; v++) {
        loads[v] = direction_of(loads[v]);
    }
    return volume;
}

/* The angular acceleration that the loads would give a rigid sheet. */
static sv_vec3 spin_of_loads(const sv_sheet *sheet, sv_vec3 centre, const sv_vec3 *loads) {
    static const sv_vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sv_vec3 torque = {0};
    sv_vec3 inertia[3] = {{0}};
    for (uint32_t v = 0; v < sheet->count; v++) {
        sv_vec3 arm = vec3_sub(sheet->position[v], centre);
        double weight = sheet->traits[v].weight;
        torque = moved(torque, vec3_cross(arm, loads[v]), weight);
        for (int i = 0; i < 3; i++) {
            inertia[i] = moved(inertia[i], vec3_cross(arm, vec3_cross(AXES[i], arm)), weight);
        }
    }
    sv_vec3 cofactors[3] = {vec3_cross(inertia[1], inertia[2]), vec3_cross(inertia[2], inertia[0]),
                            vec3_cross(inertia[0], inertia[1])};
    double determinant = vec3_dot(inertia[0], cofactors[0]);
    sv_vec3 spin = {vec3_dot(torque, cofactors[0]), vec3_dot(torque, cofactors[1]),
                    vec3_dot(torque, cofactors[2])};
    return vec3_scale(spin, determinant > 1e-30 ? 1 / determinant : 0);
}

/* Pressure on cloth with openings has a net force and torque, which are taken away. */
void sv_pressure_find_loads(const sv_sheet *sheet, double acceleration, sv_vec3 *loads) {
    sv_vec3 centre = weighted_mean(sheet, sheet->position);
    double push = load_with_normals(sheet, centre, loads) < 0 ? -acceleration : acceleration;
    sv_vec3 drift = weighted_mean(sheet, loads);
    sv_vec3 spin = spin_of_loads(sheet, centre, loads);
    for (uint32_t v = 0; v < sheet->count; v++) {
        sv_vec3 rigid = vec3_add(drift, vec3_cross(spin, vec3_sub(sheet->position[v], centre)));
        loads[v] = vec3_scale(vec3_sub(loads[v], rigid), push);
    }
}
