#include "geometry/drape/options.h"

#include "geometry/base/fail.h"
#include "geometry/base/vector.h"
#include "geometry/drape/body/body.h"

/* Typical of each kind, and not measured on a particular cloth. */
static const struct {
    const char *name;
    sv_fabric fabric;
} PRESETS[] = {
    {"cotton", {.weight = 150, .stretch = 3, .bending_length = 2, .friction = 0.5}},
    {"jersey", {.weight = 180, .stretch = 80, .bending_length = 1.3, .friction = 0.6}},
    {"silk", {.weight = 60, .stretch = 3, .bending_length = 1.2, .friction = 0.35}},
    {"wool", {.weight = 280, .stretch = 5, .bending_length = 2.4, .friction = 0.6}},
    {"denim", {.weight = 400, .stretch = 2, .bending_length = 3.5, .friction = 0.5}},
};

enum {
    PRESET_COUNT = sizeof PRESETS / sizeof *PRESETS
};

const char *sv_fabric_name(uint32_t index) {
    return index < PRESET_COUNT ? PRESETS[index].name : NULL;
}

bool sv_fabric_from_name(const char *name, sv_fabric *fabric) {
    for (uint32_t i = 0; i < PRESET_COUNT; i++) {
        if (strcmp(name, PRESETS[i].name) == 0) {
            *fabric = PRESETS[i].fabric;
            return true;
        }
    }
    return false;
}

sv_status sv_drape_options_create(sv_unit unit, sv_drape_options **options, sv_error *error) {
    *options = NULL;
    if (sv_unit_metres(unit) == 0) {
        return SV_FAIL(error, SV_UNIT_NEEDED, "a drape needs a unit: m, cm, mm or in");
    }
    *options = malloc(sizeof **options);
    if (*options == NULL) {
        return sv_fail_out_of_memory(error);
    }
    **options = (sv_drape_options){.unit = unit,
                                   .up = {0, 1, 0},
                                   .fabric = PRESETS[0].fabric,
                                   .max_triangles = SV_MAX_TRIANGLES};
    return SV_OK;
}

void sv_drape_options_destroy(sv_drape_options *options) {
    if (options != NULL) {
        free(options->panel_fabrics.items);
        free(options->pins.items);
        free(options);
    }
}

void sv_drape_options_set_body(sv_drape_options *options, const sv_panel *body) {
    options->body = *body;
    options->prepared_body = NULL;
}

void sv_drape_options_set_prepared_body(sv_drape_options *options, const sv_drape_body *body) {
    options->body.mesh = NULL;
    options->prepared_body = body;
}

sv_status sv_drape_options_set_up(sv_drape_options *options, sv_vec3 up, sv_error *error) {
    return vec3_normalize(up, &options->up)
               ? SV_OK
               : SV_FAIL(error, SV_INVALID_ARGUMENT, "up must be finite, and not zero");
}

static sv_status check_fabric(const sv_fabric *fabric, sv_error *error) {
    const struct {
        const char *name;
        double value, least, most;
        const char *unit;
    } properties[] = {
        {"weight", fabric->weight, SV_MIN_FABRIC_WEIGHT, SV_MAX_FABRIC_WEIGHT,
         " grams a square metre"},
        {"stretch", fabric->stretch, 0, SV_MAX_FABRIC_STRETCH, " percent"},
        {"bending_length", fabric->bending_length, SV_MIN_BENDING_LENGTH, SV_MAX_BENDING_LENGTH,
         " cm"},
        {"friction", fabric->friction, 0, SV_MAX_FABRIC_FRICTION, ""},
    };
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        if (!(properties[i].value >= properties[i].least &&
              properties[i].value <= properties[i].most)) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT, "a fabric's %s must be from %g to %g%s",
                           properties[i].name, properties[i].least, properties[i].most,
                           properties[i].unit);
        }
    }
    return SV_OK;
}

sv_status sv_drape_options_set_fabric(sv_drape_options *options, uint32_t panel,
                                      const sv_fabric *fabric, sv_error *error) {
    sv_status status = check_fabric(fabric, error);
    if (status != SV_OK) {
        return status;
    }
    if (panel == SV_NONE) {
        options->fabric = *fabric;
        return SV_OK;
    }
    sv_panel_fabric own = {panel, *fabric};
    return array_push(&options->panel_fabrics, &own, sizeof own) ? SV_OK
                                                                 : sv_fail_out_of_memory(error);
}

sv_status sv_drape_options_add_pin(sv_drape_options *options, const sv_seam_list *list,
                                   sv_pin_hold hold, sv_error *error) {
    if (hold != SV_PIN_PLACE && hold != SV_PIN_HEIGHT) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "a pin holds either its place or its height");
    }
    sv_pinned_list pin = {*list, hold};
    return array_push(&options->pins, &pin, sizeof pin) ? SV_OK : sv_fail_out_of_memory(error);
}

void sv_drape_options_set_seam_options(sv_drape_options *options,
                                       const sv_seam_options *seam_options) {
    options->seam_options = seam_options;
}

void sv_drape_options_set_max_triangles(sv_drape_options *options, uint32_t count) {
    options->max_triangles = count;
}

void sv_drape_options_set_preview(sv_drape_options *options, sv_preview_callback *callback,
                                  void *context) {
    options->preview = callback;
    options->preview_context = context;
}

static sv_status check_panel(uint32_t panel, const sv_garment *garment, const char *user,
                             sv_error *error) {
    return panel < garment->panel_count
               ? SV_OK
               : SV_FAIL(error, SV_INVALID_ARGUMENT, "%s is for panel %u, but the garment has %u",
                         user, (unsigned)panel, (unsigned)garment->panel_count);
}

static sv_status check_prepared_body(const sv_drape_options *options, sv_error *error) {
    const sv_body *body = options->prepared_body;
    if (body != NULL && (body->frame.metres != sv_unit_metres(options->unit) ||
                         vec3_distance(body->frame.up, options->up) > 0)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the body was prepared with another unit or up direction than this drape's");
    }
    return SV_OK;
}

sv_status sv_drape_options_check(const sv_drape_options *options, const sv_garment *garment,
                                 sv_error *error) {
    const sv_panel_fabric *fabrics = options->panel_fabrics.items;
    const sv_pinned_list *pins = options->pins.items;
    sv_status status = check_prepared_body(options, error);
    for (size_t i = 0; status == SV_OK && i < options->panel_fabrics.count; i++) {
        status = check_panel(fabrics[i].panel, garment, "a fabric", error);
    }
    for (size_t i = 0; status == SV_OK && i < options->pins.count; i++) {
        const sv_seam_list *list = &pins[i].list;
        status = check_panel(list->panel, garment, "a pin", error);
        if (status == SV_OK) {
            status = sv_edge_list_check(garment->panels[list->panel].mesh, &list->run, error);
        }
    }
    return status;
}

sv_fabric sv_drape_options_fabric_of(const sv_drape_options *options, uint32_t panel) {
    const sv_panel_fabric *fabrics = options->panel_fabrics.items;
    for (size_t i = options->panel_fabrics.count; i-- > 0;) {
        if (fabrics[i].panel == panel) {
            return fabrics[i].fabric;
        }
    }
    return options->fabric;
}
