/* Setting up small drapes. Each function fails the test where it cannot succeed. */
#ifndef TESTS_FITTING_H
#define TESTS_FITTING_H

#include "support/sewn.h"

#include <selvage/drape.h>

/* A garment with its body and options, and the last drape of it. Do not move it. */
typedef struct fitting {
    sewing_table table;
    sv_drape_options *options;
    sv_mesh *body;
    sv_job *job; /* may be NULL */
    sv_drape *drape;
    const sv_mesh_data *worn; /* the drape's mesh */
} fitting;

void fitting_start(fitting *fitting, sv_unit unit);
void fitting_clear(fitting *fitting);

/* These two take over `data`. */
void fitting_add_panel(fitting *fitting, sv_mesh_data data);
void fitting_set_body(fitting *fitting, sv_mesh_data data);

void fitting_set_fabric(fitting *fitting, uint32_t panel, sv_fabric fabric);
void fitting_pin(fitting *fitting, table_span span, sv_pin_hold hold);

/* Moves, turns or scales all the panels and the body. */
void fitting_place(fitting *fitting, sv_transform transform);

/* Fails the test if a drape succeeds with a number that is not finite. */
sv_status fitting_try(fitting *fitting);
void fitting_drape(fitting *fitting);

/* Where a panel's vertex is in the drape. */
sv_vec3 fitting_vertex(const fitting *fitting, uint32_t panel, uint32_t vertex);

/* The warnings' codes, joined by spaces. The text lasts until the next call. */
const char *fitting_warnings(const fitting *fitting);

/* The panel of grid_data, as a parallelogram with a corner at `origin`. */
sv_mesh_data patch_data(uint32_t columns, uint32_t rows, sv_vec3 origin, sv_vec3 across,
                        sv_vec3 along);

/* A closed body of eight sides round the y axis. Each ring has a radius x and a height y. */
sv_mesh_data turned_data(const sv_vec2 *rings, uint32_t ring_count);

/* Takes over `more`, and adds it to `data`, moved by `offset`. */
void append_data(sv_mesh_data *data, sv_mesh_data more, sv_vec3 offset);

/* In metres: a body that is 1 high, and narrows from a radius of 0.3 to one of 0.05. */
sv_mesh_data cone_data(void);

/* Adds a flat front and back, and sews their sides. Each is `width` wide at a height of 0.55, and
 * 0.6 times that at 0.85. A width of 0.55 fits the cone. */
void fitting_add_skirt(fitting *fitting, uint32_t columns, uint32_t rows, double width);

#endif
