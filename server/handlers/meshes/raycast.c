/* Rays against one mesh, in JSON or in binary. */
#include "handlers/call/query.h"
#include "handlers/handlers.h"
#include "handlers/meshes/mesh_json.h"
#include "json/geometry.h"

#include <selvage/raycast.h>

#include <math.h>

enum {
    MAX_JSON_RAYS = 100000,
    MAX_HITS = 1000000,
    /* Beyond this, a search for all hits moves to a long worker. */
    MAX_QUICK_HITS = 2000,
};

static const char *const SIDE_NAMES[] = {
    [SV_SIDE_DOUBLE] = "double", [SV_SIDE_FRONT] = "front", [SV_SIDE_BACK] = "back", NULL};

typedef struct raycast {
    sv_panel panel;
    sv_raycast_options options;
    bool all;
    size_t hits_left;
} raycast;

static void write_all_hits(call *call, raycast *cast, sv_ray ray) {
    sv_hit_list list = {0};
    sv_error error;
    sv_status status = sv_raycast_all_with_job(&cast->panel, ray, &cast->options, cast->hits_left,
                                               call->job, &list, &error);
    if (status == SV_TOO_LARGE) {
        if (task_require_pace(call->task, PACE_LONG)) {
            fault_set(call->fault, FAULT_TOO_LARGE,
                      "the answer would hold more than %d hits; send fewer rays", MAX_HITS);
        }
    } else if (library_succeeded(call->fault, status, &error)) {
        cast->hits_left -= list.count;
        write_hit(call->out, "hit", cast->panel.mesh, list.count > 0 ? list.hits : NULL);
        json_begin_array(call->out, "hits");
        for (size_t i = 0; i < list.count; i++) {
            write_hit(call->out, NULL, cast->panel.mesh, &list.hits[i]);
        }
        json_end_array(call->out);
    }
    sv_hit_list_free(&list);
}

static void write_first_hit(call *call, const raycast *cast, sv_ray ray) {
    bool found;
    sv_hit hit;
    sv_error error;
    sv_status status =
        sv_raycast_with_job(&cast->panel, ray, &cast->options, call->job, &found, &hit, &error);
    if (library_succeeded(call->fault, status, &error)) {
        write_hit(call->out, "hit", cast->panel.mesh, found ? &hit : NULL);
    }
}

static void answer_ray(call *call, raycast *cast, const json_value *value) {
    sv_pointer pointer;
    sv_ray ray = json_ray(value, &pointer);
    if (call_job(call) == NULL) {
        return;
    }
    json_begin_object(call->out, NULL);
    if (cast->all) {
        write_all_hits(call, cast, ray);
    } else {
        write_first_hit(call, cast, ray);
    }
    json_end_object(call->out);
}

static void answer_rays(call *call, raycast *cast, const json_value *rays) {
    json_count(rays, MAX_JSON_RAYS);
    json_begin_object(call->out, NULL);
    json_begin_array(call->out, "results");
    json_iterator elements = json_elements(rays);
    for (json_value ray; json_next(&elements, &ray);) {
        answer_ray(call, cast, &ray);
    }
    json_end_array(call->out);
    json_end_object(call->out);
}

bool handle_raycast(call *call) {
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    if (mesh == NULL) {
        return false;
    }
    const json_value *body = &call->body;
    json_expect_object(body, KEYWORDS("ray", "rays", "transform", "side", "near", "far", "all"));
    bool single = json_choose_member(body, KEYWORDS("ray", "rays")) == 0;
    raycast cast = {.panel = {mesh->geometry, json_transform(JSON_AT(body, "transform"))},
                    .options = sv_raycast_default_options(),
                    .hits_left = call->task->pace == PACE_LONG ? MAX_HITS : MAX_QUICK_HITS};
    cast.options.side = (sv_side)json_keyword(JSON_AT(body, "side"), SIDE_NAMES);
    cast.options.near = json_number_or(JSON_AT(body, "near"), 0, INFINITY, 0);
    cast.options.far = json_number_or(JSON_AT(body, "far"), cast.options.near, INFINITY, INFINITY);
    cast.all = json_bool_or(JSON_AT(body, "all"), false);
    if (single) {
        answer_ray(call, &cast, JSON_AT(body, "ray"));
    } else {
        answer_rays(call, &cast, JSON_AT(body, "rays"));
    }
    return call_ok(call);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(sv_batch_ray) == 24 &&
                   sizeof(sv_batch_hit) == 16,
               "a batch's bytes are the library's structs");

bool handle_raycast_batch(call *call) {
    sv_raycast_options options = sv_raycast_default_options();
    options.side = (sv_side)query_keyword(call, "side", SIDE_NAMES);
    options.near = query_number_or(call, "near", 0, INFINITY, 0);
    options.far = query_number_or(call, "far", options.near, INFINITY, INFINITY);
    const cached_mesh *mesh = call_borrow_mesh(call, call->id);
    sv_job *job = call_job(call);
    if (mesh == NULL || job == NULL) {
        return false;
    }
    sv_span body = call->request->body;
    if (body.size % sizeof(sv_batch_ray) != 0) {
        return FAIL(call->fault, FAULT_MALFORMED_REQUEST,
                    "the body has %zu bytes, which is not whole rays of six float32 (24 bytes)",
                    body.size);
    }
    size_t count = body.size / sizeof(sv_batch_ray);
    void *hits = buffer_reserve(call->out, count * sizeof(sv_batch_hit));
    if (hits == NULL) {
        return fail_out_of_memory(call->fault);
    }
    sv_error error;
    sv_status status = sv_raycast_batch_with_job(mesh->geometry, (const void *)body.start, count,
                                                 &options, job, hits, &error);
    if (!library_succeeded(call->fault, status, &error)) {
        return false;
    }
    call->out->size = count * sizeof(sv_batch_hit);
    call->response->content_type = "application/octet-stream";
    return true;
}
