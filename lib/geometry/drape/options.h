/* The inside of sv_drape_options. */
#ifndef SELVAGE_DRAPE_OPTIONS_H
#define SELVAGE_DRAPE_OPTIONS_H

#include "geometry/base/growing_array.h"

#include <selvage/drape.h>

typedef struct sv_panel_fabric {
    uint32_t panel;
    sv_fabric fabric;
} sv_panel_fabric;

typedef struct sv_pinned_list {
    sv_seam_list list;
    sv_pin_hold hold;
} sv_pinned_list;

struct sv_drape_options {
    sv_unit unit;
    sv_vec3 up;    /* of length 1 */
    sv_panel body; /* its mesh is NULL when there is none, or a prepared one */
    const sv_drape_body *prepared_body;
    sv_fabric fabric;
    sv_array panel_fabrics; /* of sv_panel_fabric; a later one overrides an earlier */
    sv_array pins;          /* of sv_pinned_list */
    const sv_seam_options *seam_options;
    uint32_t max_triangles;
    sv_preview_callback *preview;
    void *preview_context;
};

static inline bool options_have_body(const sv_drape_options *options) {
    return options->body.mesh != NULL || options->prepared_body != NULL;
}

/* Whether the options' panels and lists are the garment's, and their prepared body suits them. */
sv_status sv_drape_options_check(const sv_drape_options *options, const sv_garment *garment,
                                 sv_error *error);

sv_fabric sv_drape_options_fabric_of(const sv_drape_options *options, uint32_t panel);

#endif
