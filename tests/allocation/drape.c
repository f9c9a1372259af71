#include "allocation/cases.h"
#include "allocation/sweep.h"
#include "support/fitting.h"

static fitting room;

static sv_status set_options(const void *pin, digest *answer, sv_error *error) {
    sv_drape_options *options;
    sv_status status = sv_drape_options_create(SV_UNIT_METRE, &options, error);
    if (status == SV_OK) {
        status = sv_drape_options_set_fabric(options, 0, &(sv_fabric){150, 3, 2, 0.5}, error);
    }
    if (status == SV_OK) {
        status = sv_drape_options_add_pin(options, pin, SV_PIN_PLACE, error);
    }
    (void)answer;
    sv_drape_options_destroy(options);
    return status;
}

static sv_status drape_garment(const void *garment, digest *answer, sv_error *error) {
    sv_drape *drape;
    sv_status status = sv_drape_garment(garment, room.options, NULL, &drape, error);
    if (status == SV_OK) {
        uint32_t warnings = sv_drape_warning_count(drape);
        digest_add_mesh_data(answer, &sv_drape_sewn(drape)->data);
        digest_add(answer, &warnings, 1, sizeof warnings);
        sv_drape_destroy(drape);
    }
    return status;
}

static sv_status prepare_body(const void *options, digest *answer, sv_error *error) {
    sv_drape_body *body;
    sv_status status = sv_drape_body_prepare(options, NULL, &body, error);
    if (status == SV_OK) {
        size_t bytes = sv_drape_body_memory(body);
        digest_add(answer, &bytes, 1, sizeof bytes);
        sv_drape_body_destroy(body);
    }
    return status;
}

/* A trunk, and an arm that hangs from its top. */
static sv_mesh_data figure_data(void) {
    sv_mesh_data data = turned_data((sv_vec2[]){{0.3, 0}, {0.3, 1.5}}, 2);
    append_data(&data,
                patch_data(1, 2, (sv_vec3){0}, (sv_vec3){0, 0, 0.1}, (sv_vec3){0.3, -0.7, 0}),
                (sv_vec3){0.3, 1.5, 0});
    return data;
}

static void add_pinned_patch(sv_vec3 origin, sv_vec3 across, sv_vec3 along) {
    fitting_add_panel(&room, patch_data(1, 1, origin, across, along));
    fitting_pin(&room, (table_span){room.table.panel_count - 1, 0, 4}, SV_PIN_PLACE);
}

/* The second patch passes through the first, and the third lies on it. Large, pinned triangles
 * take the fewest steps. */
START_TEST(draping) {
    fitting_start(&room, SV_UNIT_METRE);
    add_pinned_patch((sv_vec3){0, 0, 1}, (sv_vec3){2, 0, 0}, (sv_vec3){0, 2, 0});
    add_pinned_patch((sv_vec3){0.3, 0.1, 0.5}, (sv_vec3){1, 0, 0}, (sv_vec3){0, 0, 1});
    sv_garment garment = table_garment(&room.table);
    sweep(drape_garment, &garment);
    fitting_set_body(&room, figure_data());
    add_pinned_patch((sv_vec3){0.2, 0.5, 1.005}, (sv_vec3){1, 0, 0}, (sv_vec3){0, 1, 0});
    sweep(prepare_body, room.options);
    sweep(set_options, &room.table.lists[0]);
    garment = table_garment(&room.table);
    sweep(drape_garment, &garment);
    fitting_clear(&room);
}
END_TEST

/* Only a garment without pins has its skirts raised. */
START_TEST(draping_without_pins) {
    fitting_start(&room, SV_UNIT_METRE);
    fitting_set_body(&room, cone_data());
    fitting_add_skirt(&room, 1, 1, 0.55);
    sv_garment garment = table_garment(&room.table);
    sweep(drape_garment, &garment);
    fitting_clear(&room);
}
END_TEST

void add_drape_sweeps(TCase *tests) {
    tcase_add_test(tests, draping);
    tcase_add_test(tests, draping_without_pins);
}
