#include "handlers/drape/drape_run.h"

#include "base/clock.h"
#include "state/bodies.h"

#include <math.h>

enum {
    LINE_INTERVAL_US = 50000,
    /* A large preview is sent less often, so that writing takes at most a tenth of the time. */
    WORK_PER_WRITING = 9,
};

static const double PROGRESS_STEPS = 1e4;
static const double PREVIEW_PRECISION_METRES = 1e-5;

typedef struct drape_run {
    call *call;
    line_sink *lines; /* NULL unless the answer is streamed */
    body_slot *body;  /* NULL without a body */
    int64_t deadline_us;
    bool has_timed_out;
    sv_phase phase; /* of the last report */
    int64_t next_line_at_us;
    double preview_scale; /* a power of ten, for rounding */
    buffer preview;       /* the vertices for the next line */
} drape_run;

/* NULL while the panels are welded and checked. No line is sent then, so that an error in them
 * keeps its HTTP status. */
static const char *phase_name(sv_phase phase) {
    switch (phase) {
    case SV_PHASE_CLOSING:
        return "closing";
    case SV_PHASE_SETTLING:
        return "settling";
    case SV_PHASE_MEASURING:
        return "measuring";
    default:
        return NULL;
    }
}

static void keep_preview(void *context, const sv_vec3 *vertices, uint32_t count) {
    drape_run *run = context;
    run->preview.size = 0;
    if (clock_steady_us() >= run->next_line_at_us) {
        buffer_append(&run->preview, vertices, count * sizeof *vertices);
    }
}

static void write_preview(const drape_run *run, buffer *line) {
    const sv_vec3 *vertices = (const void *)run->preview.bytes;
    double scale = run->preview_scale;
    json_begin_array(line, "vertices");
    for (size_t i = 0; i < run->preview.size / sizeof *vertices; i++) {
        sv_vec3 at = vertices[i];
        json_write_vec3(line, NULL,
                        (sv_vec3){round(at.x * scale) / scale, round(at.y * scale) / scale,
                                  round(at.z * scale) / scale});
    }
    json_end_array(line);
}

static bool line_is_due(const drape_run *run, double progress, int64_t now_us) {
    bool lacks_preview = run->preview_scale > 0 && run->preview.size == 0 && !run->preview.failed;
    return now_us >= run->next_line_at_us && progress > run->lines->progress && !lacks_preview;
}

static void send_progress(drape_run *run, sv_phase phase, double fraction, int64_t now_us) {
    line_sink *lines = run->lines;
    double progress = floor(fraction * PROGRESS_STEPS) / PROGRESS_STEPS;
    buffer *line = line_is_due(run, progress, now_us) ? lines->begin_line(lines->context) : NULL;
    if (line == NULL) {
        return;
    }
    json_begin_object(line, NULL);
    json_write_number(line, "progress", progress);
    json_write_string(line, "phase", phase_name(phase));
    if (run->preview.size > 0) {
        write_preview(run, line);
    }
    json_end_object(line);
    lines->end_line(lines->context);
    lines->progress = progress;
    int64_t pause_us = WORK_PER_WRITING * (clock_steady_us() - now_us);
    run->next_line_at_us = now_us + (pause_us > LINE_INTERVAL_US ? pause_us : LINE_INTERVAL_US);
}

static bool continue_run(void *context, sv_phase phase, double fraction) {
    drape_run *run = context;
    int64_t now_us = clock_steady_us();
    run->has_timed_out = now_us >= run->deadline_us;
    if (run->has_timed_out || task_is_abandoned(run->call->task)) {
        return false;
    }
    /* A quick drape would otherwise end within a line or two. */
    if (phase != run->phase) {
        run->phase = phase;
        run->next_line_at_us = now_us;
    }
    if (run->lines != NULL && phase_name(phase) != NULL) {
        send_progress(run, phase, fraction, now_us);
    }
    return true;
}

static sv_status set_options(const drape_request *request, sv_drape_options *options,
                             sv_error *error) {
    if (request->body.mesh != NULL) {
        sv_drape_options_set_body(options, &request->body);
    }
    sv_drape_options_set_seam_options(options, request->notches.options);
    sv_drape_options_set_max_triangles(options, request->max_triangles);
    sv_status status = sv_drape_options_set_up(options, request->up, error);
    for (uint32_t i = 0; status == SV_OK && i < request->garment.panel_count; i++) {
        status = sv_drape_options_set_fabric(options, i, &request->fabrics[i], error);
    }
    for (size_t i = 0; status == SV_OK && i < request->pin_count; i++) {
        const drape_pin *pin = &request->pins[i];
        status = sv_drape_options_add_pin(options, &pin->list, pin->hold, error);
    }
    return status;
}

static sv_status use_prepared_body(const drape_run *run, sv_drape_options *options, sv_job *job,
                                   sv_error *error) {
    if (body_in(run->body) == NULL) {
        sv_drape_body *body;
        sv_status status = sv_drape_body_prepare(options, job, &body, error);
        if (status != SV_OK) {
            return status;
        }
        bodies_fill(run->call->services->state, run->body, body);
    }
    sv_drape_options_set_prepared_body(options, body_in(run->body));
    return SV_OK;
}

static sv_status simulate(drape_run *run, const drape_request *request, sv_drape **drape,
                          sv_error *error) {
    sv_drape_options *options = NULL;
    sv_job *job = NULL;
    sv_status status = sv_drape_options_create(request->unit, &options, error);
    status = status == SV_OK ? set_options(request, options, error) : status;
    status = status == SV_OK ? sv_job_create(&job, error) : status;
    if (status == SV_OK) {
        if (request->preview && run->lines != NULL) {
            double steps = sv_unit_metres(request->unit) / PREVIEW_PRECISION_METRES;
            run->preview_scale = pow(10, round(log10(steps)));
            sv_drape_options_set_preview(options, keep_preview, run);
        }
        sv_job_set_callback(job, continue_run, run);
        thread_lender lender = run->call->request->lender;
        sv_job_set_lender(job, lender.lend, lender.context);
        status = run->body != NULL ? use_prepared_body(run, options, job, error) : SV_OK;
    }
    if (status == SV_OK) {
        status = sv_drape_garment(&request->garment, options, job, drape, error);
    }
    sv_job_destroy(job);
    sv_drape_options_destroy(options);
    return status;
}

sv_drape *run_drape(call *call, const drape_request *request, const char *body_key) {
    unsigned seconds = call->services->drape_timeout_seconds;
    drape_run run = {.call = call,
                     .lines = call->request->lines,
                     .deadline_us = clock_steady_us() + (int64_t)seconds * 1000000};
    if (request->body.mesh != NULL) {
        run.body = bodies_borrow(call->services->state, call->task, body_key);
        if (run.body == NULL) {
            return NULL;
        }
    }
    sv_drape *drape = NULL;
    sv_error error;
    sv_status status = simulate(&run, request, &drape, &error);
    buffer_free(&run.preview);
    if (run.body != NULL) {
        bodies_release(call->services->state, run.body);
    }
    if (run.has_timed_out) {
        fault_set(call->fault, FAULT_DRAPE_TIMEOUT,
                  "the drape did not end within %u s; use coarser meshes, or raise --drape-timeout",
                  seconds);
    }
    return library_succeeded(call->fault, status, &error) ? drape : NULL;
}
