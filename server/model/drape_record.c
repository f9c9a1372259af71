#include "model/drape_record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool copy_warnings(drape_record *record, const sv_drape *drape) {
    record->warning_count = sv_drape_warning_count(drape);
    if (record->warning_count == 0) {
        return true;
    }
    record->warnings = calloc(record->warning_count, sizeof *record->warnings);
    for (uint32_t i = 0; record->warnings != NULL && i < record->warning_count; i++) {
        drape_warning *warning = &record->warnings[i];
        snprintf(warning->code, sizeof warning->code, "%s", sv_drape_warning_code(drape, i));
        snprintf(warning->detail, sizeof warning->detail, "%s", sv_drape_warning_detail(drape, i));
        const uint32_t *panels = sv_drape_warning_panels(drape, i, &warning->panel_count);
        for (uint32_t p = 0; p < warning->panel_count; p++) {
            warning->panels[p] = panels[p];
        }
    }
    return record->warnings != NULL;
}

static bool copy_numbers(double **copy, const double *numbers, uint32_t count) {
    if (numbers == NULL || count == 0) {
        return true;
    }
    *copy = malloc(count * sizeof *numbers);
    if (*copy != NULL) {
        memcpy(*copy, numbers, count * sizeof *numbers);
    }
    return *copy != NULL;
}

bool drape_record_fill(drape_record *record, sv_drape *drape) {
    const sv_mesh_data *data = &sv_drape_sewn(drape)->data;
    const double *clearances = sv_drape_clearances(drape);
    record->settled = sv_drape_is_settled(drape);
    record->median_strain = sv_drape_strain_at(drape, 0.5);
    record->p95_strain = sv_drape_strain_at(drape, 0.95);
    record->max_strain = sv_drape_strain_at(drape, 1);
    record->inside_body = sv_drape_count_inside_body(drape);
    record->self_crossings = sv_drape_count_self_crossings(drape);
    record->strain_count = data->triangle_count;
    record->clearance_count = clearances != NULL ? data->vertex_count : 0;
    return copy_warnings(record, drape) &&
           copy_numbers(&record->strains, sv_drape_strains(drape), record->strain_count) &&
           copy_numbers(&record->clearances, clearances, record->clearance_count);
}

void drape_record_free(drape_record *record) {
    free(record->warnings);
    free(record->strains);
    free(record->clearances);
    *record = (drape_record){0};
}
