/* The inputs are written as JSON, whose numbers are exact and alike on every machine. */
#include "handlers/drape/drape_key.h"

#include "base/embed.h"
#include "handlers/sessions/body.h"
#include "handlers/sessions/panels.h"

EMBED_FILE(solver_digest, "build/solver_digest")

static void write_panels(const call *call, const drape_request *request, buffer *out) {
    json_begin_object(out, "panels");
    for (uint32_t i = 0; i < request->garment.panel_count; i++) {
        const item *panel = session_item_at(call->session, ITEM_PANEL, i);
        write_panel(out, panel->name, &panel->panel);
        const sv_fabric *fabric = &request->fabrics[i];
        double properties[] = {fabric->weight, fabric->stretch, fabric->bending_length,
                               fabric->friction};
        json_write_numbers(out, "fabric", properties, sizeof properties / sizeof *properties);
    }
    json_end_object(out);
}

static void write_run(buffer *out, const sv_seam_list *list) {
    const sv_edge_list *run = &list->run;
    double numbers[] = {list->panel,   run->loop,    run->first_edge, run->count,
                        run->reversed, run->start_t, run->end_t};
    json_write_numbers(out, NULL, numbers, sizeof numbers / sizeof *numbers);
}

static void write_side(buffer *out, const char *name, sv_seam_side side) {
    json_begin_array(out, name);
    for (uint32_t i = 0; i < side.list_count; i++) {
        write_run(out, &side.lists[i]);
    }
    json_end_array(out);
}

/* Marked notches belong to a panel's mesh, so its id covers them. */
static void write_seams(const call *call, const sv_garment *garment, buffer *out) {
    json_begin_object(out, "seams");
    for (uint32_t i = 0; i < garment->seam_count; i++) {
        const sv_seam *seam = &garment->seams[i];
        json_begin_object(out, seam->name);
        write_side(out, "a", seam->a);
        write_side(out, "b", seam->b);
        json_write_bool(out, "flip", seam->flip);
        write_seam_notches(out, &session_find(call->session, ITEM_SEAM, seam->name)->seam);
        json_end_object(out);
    }
    json_end_object(out);
}

static void write_pins(const drape_request *request, buffer *out) {
    json_begin_array(out, "pins");
    for (size_t i = 0; i < request->pin_count; i++) {
        write_run(out, &request->pins[i].list);
        json_write_integer(out, NULL, request->pins[i].hold);
    }
    json_end_array(out);
}

bool hash_drape_inputs(call *call, const drape_request *request, drape_keys *keys) {
    buffer inputs = {0};
    buffer_append(&inputs, solver_digest().start, solver_digest().size);
    json_write_string(&inputs, "unit", sv_unit_name(request->unit));
    json_write_vec3(&inputs, "up", request->up);
    const item *body = find_body(call);
    if (body != NULL) {
        write_panel(&inputs, "body", &body->panel);
    }
    size_t body_size = inputs.size;
    write_panels(call, request, &inputs);
    write_seams(call, &request->garment, &inputs);
    write_pins(request, &inputs);
    bool hashed = inputs.failed
                      ? fail_out_of_memory(call->fault)
                      : sha256_hex(inputs.bytes, body_size, keys->body, call->fault) &&
                            sha256_hex(inputs.bytes, inputs.size, keys->result, call->fault);
    buffer_free(&inputs);
    return hashed;
}
