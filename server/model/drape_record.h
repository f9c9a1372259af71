/* What a drape found out, beyond its mesh. It is stored, so that a repeat needs no simulation. */
#ifndef SERVER_DRAPE_RECORD_H
#define SERVER_DRAPE_RECORD_H

#include "model/model.h"

#include <selvage/drape.h>

typedef struct drape_warning {
    char code[32];
    char detail[768];
    uint32_t panels[MAX_PANELS]; /* indices, in name order */
    uint32_t panel_count;
} drape_warning;

/* Owns its arrays. A zeroed one is empty. */
typedef struct drape_record {
    char mesh[MESH_ID_SIZE];
    bool settled;
    double median_strain;
    double p95_strain;
    double max_strain;
    uint32_t inside_body;
    uint32_t self_crossings;
    drape_warning *warnings;
    uint32_t warning_count;
    double *strains;
    uint32_t strain_count;
    double *clearances;
    uint32_t clearance_count; /* 0 without a body */
} drape_record;

/* Fills an empty record, all but its `mesh`. False when memory runs out; free it in either case. */
bool drape_record_fill(drape_record *record, sv_drape *drape);

/* Leaves the record empty. */
void drape_record_free(drape_record *record);

#endif
