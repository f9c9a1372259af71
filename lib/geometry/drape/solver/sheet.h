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
    const sv_vec3 *points;
    const uint32_t *panels;  /* of each point */
    const uint32_t *numbers; /* of each point, in the welded mesh */
    uint32_t point_count;
    const sv_triangle *triangles;
    uint32_t triangle_count;
    const sv_material *materials; /* of each panel */
    uint32_t panel_count;
    uint32_t welded_count;
} sv_cut_panels;

/* `pull` and `push` are the shares of its error that one step takes from each end. */
typedef struct sv_spring {
    uint32_t v[2];
    double rest, pull, push;
} sv_spring;

/* The edge v[0] v[1], between the corners v[2] and v[3]. The weighted sum of the four is zero when
 * they are flat, and otherwise as long as the edge times the angle. */
typedef struct sv_hinge {
    uint32_t v[4];
    double weights[4];
    double gain;
    double rest; /* that sum along the normal, for a panel that is curved at rest */
} sv_hinge;

typedef struct sv_particle_traits {
    double weight; /* as a share of the mean; 0 for a vertex of no triangle */
    double size;   /* its shortest edge, or four times its height in a sliver */
    double friction;
} sv_particle_traits;

typedef struct sv_sheet {
    double time_step;
    uint32_t count;
    sv_vec3 *position;
    sv_vec3 *previous; /* one step earlier */
    sv_vec3 *load;     /* the displacement that outside forces add in each step */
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

/* Moves the particles on by one step, and relaxes each spring and hinge once. `damping` is the
 * share of their speed that they lose in a second. */
void sv_sheet_advance(sv_sheet *sheet, double damping);

#endif
