/* Cloth as particles, with springs along the edges and hinges across them. Lengths are in metres.
 *
 * Only the resting shape matters, so every particle has the same inertia, however little cloth it
 * stands for. Its weight is real. Thus a tiny triangle needs no tiny time step. */
#ifndef SELVAGE_DRAPE_SHEET_H
#define SELVAGE_DRAPE_SHEET_H

#include "geometry/drape/base/pool.h"
#include "geometry/drape/base/primitives.h"

typedef struct sv_material {
    double density;  /* kg/m² */
    double modulus;  /* of stretching, N/m */
    double rigidity; /* of bending, N m */
    double friction;
} sv_material;

#define STANDARD_GRAVITY 9.80665

/* The panels as placed, cut for their seams but not joined. */
typedef struct sv_cut_panels {
    const sv_vec3 *points;   /* which are also the rest shape */
    const sv_vec3 *starts;   /* where the points begin; the same, but in pleated panels */
    const uint32_t *panels;  /* of each point */
    const uint32_t *numbers; /* of each point, in the welded mesh */
    uint32_t point_count;
    const sv_triangle *triangles;
    uint32_t triangle_count;
    const sv_material *materials; /* of each panel */
    uint32_t panel_count;
    uint32_t welded_count;
} sv_cut_panels;

/* Its stiffnesses are in N/m. */
typedef struct sv_spring {
    uint32_t v[2];
    double rest, tension, compression;
} sv_spring;

/* The edge v[0] v[1], between the corners v[2] and v[3]. The weighted sum of the four is zero when
 * they are flat, and otherwise as long as the edge times the angle. */
typedef struct sv_hinge {
    uint32_t v[4];
    double weights[4];
    double stiffness;
    double rest; /* that sum along the normal, for a panel that is curved at rest */
} sv_hinge;

typedef struct sv_particle_traits {
    double weight; /* as a share of the mean; 0 for a vertex of no triangle */
    double size;   /* its shortest edge, or four times its height in a sliver */
    double friction;
} sv_particle_traits;

typedef struct sv_sheet {
    const sv_cut_panels *cut;
    bool is_welded;
    double spacing;         /* the edge of an equilateral triangle of the mean area */
    double particle_mass;   /* kg */
    double hinge_stiffness; /* between two such triangles of the stiffest fabric */
    double wave_speed;      /* m/s, in the fabric that stretches least under its own weight */

    uint32_t count;
    sv_vec3 *position;
    sv_particle_traits *traits;

    uint32_t triangle_count;
    sv_triangle *triangles;
    sv_triangle *neighbours; /* the triangle across each edge, or SV_NONE */

    sv_spring *springs;
    uint32_t spring_count;
    sv_hinge *hinges;
    uint32_t hinge_count;
} sv_sheet;

/* A particle is a point of the panels or, with `is_welded`, a vertex of the welded mesh. Leaves the
 * positions zero. False when memory runs out. */
bool sv_sheet_build(sv_sheet *sheet, const sv_cut_panels *cut, bool is_welded, sv_pool *pool);

/* Makes the edges resist squeezing more. Cloth finds its folds best while they give way, but it
 * also stretches across them then. */
void sv_sheet_firm_up(sv_sheet *sheet);

/* For each triangle 1 or -1, so that neighbours times their signs are wound alike. They differ
 * where a right side is sewn to a wrong side. Free it. NULL when memory runs out. */
int8_t *sv_sheet_find_facings(const sv_sheet *sheet);

static inline uint32_t welded_vertex_of(const sv_sheet *sheet, uint32_t particle) {
    return sheet->is_welded ? particle : sheet->cut->numbers[particle];
}

/* For a hinge's four particles. */
static inline sv_vec3 hinge_normal(const sv_vec3 at[4]) {
    return direction_of(vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[3])));
}

#endif
