/* The inside of sv_drape: the mesh, and what was measured on it. */
#ifndef SELVAGE_DRAPE_REPORT_H
#define SELVAGE_DRAPE_REPORT_H

#include "geometry/drape/simulation.h"

typedef struct sv_drape_warning {
    const char *code;
    char detail[600];
    const uint32_t *panels;
    uint32_t panel_count;
} sv_drape_warning;

enum {
    MOST_DRAPE_WARNINGS = 5 /* one of each code */
};

struct sv_drape {
    sv_sewn sewn;
    sv_pool pool; /* has the arrays below */
    double *strains;
    double *sorted_edge_strains;
    size_t edge_count;
    double *clearances;
    sv_vec3 *body_normals; /* at the nearest point to each vertex; not of length 1 */
    bool is_settled;
    uint32_t inside_body;
    uint32_t self_crossings;
    sv_drape_warning warnings[MOST_DRAPE_WARNINGS];
    uint32_t warning_count;
};

__attribute__((format(printf, 3, 4))) sv_drape_warning *
sv_drape_warn(sv_drape *drape, const char *code, const char *format, ...);

/* Measures the finished simulation, and warns of what is wrong with it. False when memory runs out
 * or the job is cancelled. */
bool sv_drape_measure(sv_drape *drape, sv_simulation *simulation, const sv_garment *garment);

#endif
