/* A request to drape, read from the call's body and its open session. */
#ifndef SERVER_DRAPE_REQUEST_H
#define SERVER_DRAPE_REQUEST_H

#include "handlers/sessions/seam_notches.h"

#include <selvage/drape.h>

typedef struct drape_pin {
    sv_seam_list list;
    sv_pin_hold hold;
} drape_pin;

/* Everything lasts as long as the call, even once the session is closed. A new member that affects
 * the result must go into the hash of drape_key.h too. */
typedef struct drape_request {
    sv_garment garment;
    garment_notches notches;
    sv_panel body; /* its mesh is NULL if there is none */
    sv_unit unit;
    sv_vec3 up;
    const sv_fabric *fabrics; /* for each panel */
    const drape_pin *pins;
    size_t pin_count;
    uint32_t max_triangles;

    bool maps;
    bool keep;
    bool preview;
} drape_request;

bool read_drape_request(call *call, drape_request *request);

#endif
