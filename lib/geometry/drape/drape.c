/* From a garment and its options to a simulation, and back to a mesh. */
#include "geometry/drape/placing/fold.h"
#include "geometry/drape/report.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/cloth.h"

/* Shares of the job's progress. */
static const double WELDED_FRACTION = 0.005;
static const double PREPARED_FRACTION = 0.01;

static const double TEST_LOAD = 100; /* N/m, under which a fabric's stretch is given */
static const double LEAST_STRETCH = 1e-4;

typedef struct draping {
    sv_simulation simulation;
    const sv_garment *garment;
    sv_error *error;
    sv_drape *drape;
    sv_unwelded unwelded;
    sv_body own_body;  /* when the options have none that is prepared */
    double cloth_size; /* in metres */
} draping;

static sv_material material_of(sv_fabric fabric) {
    double density = fabric.weight / 1000;
    double bending_length = fabric.bending_length / 100;
    return (sv_material){
        .density = density,
        .modulus = TEST_LOAD / larger(fabric.stretch / 100, LEAST_STRETCH),
        /* Peirce's definition of the bending length. */
        .rigidity = density * STANDARD_GRAVITY * bending_length * bending_length * bending_length,
        .friction = fabric.friction,
    };
}

/* The weld takes a whole job for itself, which is one stage of the drape's. */
static bool report_weld(void *job, sv_phase phase, double fraction) {
    (void)phase;
    return job_report(job, fraction);
}

static sv_status weld_garment(draping *work) {
    sv_job *job = work->simulation.job;
    job_start(job);
    if (!job_begin_stage(job, SV_PHASE_SEWING, WELDED_FRACTION, 0)) {
        return job_fail(job, work->error);
    }
    sv_job weld_job = {.callback = report_weld, .context = job};
    const sv_drape_options *options = work->simulation.options;
    sv_sew_options sewing = sv_sew_default_options();
    sewing.maps = true;
    sewing.max_triangles = options->max_triangles;
    sv_status status =
        sv_sew_with_unwelded(work->garment, &sewing, options->seam_options, &weld_job,
                             &work->drape->sewn, &work->unwelded, work->error);
    if (status == SV_OK && work->drape->sewn.data.triangle_count == 0) {
        return SV_FAIL(work->error, SV_INVALID_ARGUMENT, "there is no cloth to drape; add a panel");
    }
    return status;
}

/* The weld comes first, so that the triangles are those of the garment as it is placed. */
static sv_status fold_if_free(draping *work) {
    const sv_drape_options *options = work->simulation.options;
    if (options_have_body(options) || options->pins.count > 0 ||
        sv_fold_unwelded(&work->unwelded, &work->drape->sewn.data, work->garment)) {
        return SV_OK;
    }
    return sv_fail_out_of_memory(work->error);
}

static sv_status measure_cloth(draping *work) {
    const sv_drape_options *options = work->simulation.options;
    sv_unwelded *unwelded = &work->unwelded;
    sv_box box = box_around(unwelded->points[unwelded->triangles[0].v[0]]);
    for (uint32_t i = 0; i < 3 * work->drape->sewn.data.triangle_count; i++) {
        box_include(&box, unwelded->points[unwelded->triangles[i / 3].v[i % 3]]);
    }
    sv_frame frame = {vec3_lerp(box.min, box.max, 0.5), sv_unit_metres(options->unit), options->up};
    work->simulation.frame = frame;
    work->cloth_size = vec3_distance(box.min, box.max) * frame.metres;
    if (!(work->cloth_size >= SMALLEST_CLOTH && work->cloth_size <= LARGEST_CLOTH)) {
        return SV_FAIL(
            work->error, SV_INVALID_ARGUMENT,
            "with the unit %s, the panels span %.3g m, but a drape takes from %g to %g m; "
            "check the unit, and the panels' transforms",
            sv_unit_name(options->unit), work->cloth_size, SMALLEST_CLOTH, LARGEST_CLOTH);
    }
    for (uint32_t point = 0; point < unwelded->point_count; point++) {
        /* Only a vertex of no triangle can lie outside the box. */
        unwelded->points[point] = nearest_in_box(&box, unwelded->points[point]);
    }
    return SV_OK;
}

static bool describe_panels(draping *work) {
    sv_simulation *simulation = &work->simulation;
    uint32_t panel_count = work->garment->panel_count;
    sv_material *materials = pool_take(&simulation->pool, panel_count, sizeof *materials);
    for (uint32_t p = 0; materials != NULL && p < panel_count; p++) {
        materials[p] = material_of(sv_drape_options_fabric_of(simulation->options, p));
    }
    for (uint32_t i = 0; i < work->unwelded.point_count; i++) {
        work->unwelded.points[i] = frame_from_world(&simulation->frame, work->unwelded.points[i]);
    }
    sv_mesh_data *data = &work->drape->sewn.data;
    simulation->world_vertices = data->vertices;
    simulation->cut = (sv_cut_panels){
        .points = work->unwelded.points,
        .panels = work->unwelded.panels,
        .numbers = work->unwelded.numbers,
        .point_count = work->unwelded.point_count,
        .triangles = work->unwelded.triangles,
        .triangle_count = data->triangle_count,
        .materials = materials,
        .panel_count = panel_count,
        .welded_count = data->vertex_count,
    };
    return materials != NULL;
}

/* A body in another unit is left out, since the garment would only fall or burst. */
static bool prepare_body(draping *work) {
    sv_simulation *simulation = &work->simulation;
    const sv_drape_options *options = simulation->options;
    static const sv_body ABSENT = {0};
    simulation->body = &ABSENT;
    if (!options_have_body(options)) {
        return true;
    }
    const sv_body *body = options->prepared_body != NULL ? options->prepared_body : &work->own_body;
    if (body == &work->own_body && !sv_body_prepare(&work->own_body, &options->body, options->unit,
                                                    options->up, simulation->job)) {
        return false;
    }
    sv_body_extent extent = sv_body_measure(body, simulation->frame.origin);
    if (sv_body_suits_cloth(extent, work->cloth_size)) {
        simulation->body = body;
        simulation->frame = body->frame;
        return true;
    }
    sv_drape_warn(work->drape, "body_size",
                  "with the unit %s, the body spans %.3g m and lies %.3g m from the panels, which "
                  "span %.3g m, so it was left out; scale it to that unit, and move it to the "
                  "panels, in its transform",
                  sv_unit_name(options->unit), extent.size, extent.distance, work->cloth_size);
    return true;
}

static void hold_list(const draping *work, const sv_pinned_list *pin, uint8_t *holds) {
    const uint32_t *numbers = work->drape->sewn.vertex_map;
    for (uint32_t p = 0; p < pin->list.panel; p++) {
        numbers += work->garment->panels[p].mesh->data.vertex_count;
    }
    uint8_t hold = pin->hold == SV_PIN_PLACE ? HOLD_PLACE : HOLD_HEIGHT;
    for (uint32_t i = 0; i < pin->list.run.count; i++) {
        sv_listed_edge edge =
            sv_edge_list_edge(work->garment->panels[pin->list.panel].mesh, &pin->list.run, i);
        holds[numbers[edge.v1]] = (uint8_t)higher_of(holds[numbers[edge.v1]], hold);
        holds[numbers[edge.v2]] = (uint8_t)higher_of(holds[numbers[edge.v2]], hold);
    }
}

static bool mark_pins(draping *work) {
    sv_simulation *simulation = &work->simulation;
    const sv_array *pins = &simulation->options->pins;
    if (pins->count == 0) {
        return true;
    }
    uint8_t *holds = pool_take(&simulation->pool, simulation->cut.welded_count, sizeof *holds);
    for (size_t i = 0; holds != NULL && i < pins->count; i++) {
        hold_list(work, (const sv_pinned_list *)pins->items + i, holds);
    }
    simulation->holds = holds;
    return holds != NULL;
}

static sv_status run(draping *work) {
    sv_simulation *simulation = &work->simulation;
    sv_status status = sv_drape_options_check(simulation->options, work->garment, work->error);
    status = status == SV_OK ? weld_garment(work) : status;
    status = status == SV_OK ? fold_if_free(work) : status;
    status = status == SV_OK ? measure_cloth(work) : status;
    if (status != SV_OK) {
        return status;
    }
    bool has_run = job_begin_stage(simulation->job, SV_PHASE_SEWING, PREPARED_FRACTION, 0) &&
                   prepare_body(work) && describe_panels(work) && mark_pins(work) &&
                   sv_simulation_run(simulation) &&
                   sv_drape_measure(work->drape, simulation, work->garment);
    return has_run ? SV_OK : job_fail(simulation->job, work->error);
}

sv_status sv_drape_garment(const sv_garment *garment, const sv_drape_options *options, sv_job *job,
                           sv_drape **drape, sv_error *error) {
    *drape = calloc(1, sizeof **drape);
    if (*drape == NULL) {
        return sv_fail_out_of_memory(error);
    }
    draping work = {.garment = garment,
                    .error = error,
                    .drape = *drape,
                    .simulation = {.options = options, .job = job}};
    sv_status status = run(&work);
    sv_simulation_free(&work.simulation);
    sv_unwelded_free(&work.unwelded);
    pool_free(&work.own_body.pool);
    if (status != SV_OK) {
        sv_drape_destroy(*drape);
        *drape = NULL;
    }
    return status;
}

void sv_drape_destroy(sv_drape *drape) {
    if (drape != NULL) {
        sv_sewn_free(&drape->sewn);
        pool_free(&drape->pool);
        free(drape);
    }
}
