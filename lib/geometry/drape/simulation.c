/* Time passes in beats of a few milliseconds. A beat does the costly searches once, and then many
 * cheap steps. */
#include "geometry/drape/simulation.h"

#include "geometry/drape/solver/closing.h"
#include "geometry/drape/solver/loads.h"

/* Times are in simulated seconds, and speeds in metres a second. */
static const double BEAT = 0.008;
static const double DAMPING = 6; /* about critical for a skirt that swings */

static const double CLOSING_SPEED = 0.4;
static const double CLOSING_DAMPING = 12; /* which keeps a closing tube round */
static const double SHORTEST_CLOSING = 0.8;
static const double LONGEST_CLOSING = 2;
static const double CLOSING_OVERTIME = 0.4;
static const double SHUT_RADIUS = 0.001;

/* The share of its friction that closing cloth has. Less lets straps slip off the shoulders, and
 * more locks in the strain of being pulled on. */
static const double CLOSING_GRIP = 0.5;

static const double WEIGHTLESS_TIME = 0.1; /* after the weld, for its creases to open */
static const double LOADING_TIME = 0.3;    /* over which the weight comes on */
static const double ARMS_RETURN_TIME = 1.2;
static const double LONGEST_SETTLING = 6;
static const double LONGEST_UNTANGLING = 3;
static const double HOPELESS_TANGLE = 0.1; /* crossings for each triangle, once the arms are back */
static const double RESTING_SPEED = 0.005; /* the root mean square over all vertices */

static const double FILLING_TIME = 1;
static const double FILLING_PRESSURE = 4; /* as an acceleration, in m/s² */

/* Shares of the job's progress. */
static const double CLOSED_FRACTION = 0.3;
static const double SETTLED_FRACTION = 0.98;

enum {
    BEATS_PER_REST_CHECK = 12,
    FEW_CROSSINGS = 500, /* which are always worth untangling */
    QUIET_CHECKS = 2,    /* in a row, since cloth also stands still at the end of a swing */
};

typedef struct pin {
    uint32_t particle;
    sv_hold hold;
    sv_vec3 place;
} pin;

/* The welded vertices, each at the mean of its points. */
static const sv_vec3 *average_points(sv_simulation *simulation, const sv_vec3 *points) {
    const sv_cut_panels *cut = &simulation->cut;
    memset(simulation->means, 0, cut->welded_count * sizeof *simulation->means);
    for (uint32_t point = 0; point < cut->point_count; point++) {
        uint32_t vertex = cut->numbers[point];
        simulation->means[vertex] = moved(simulation->means[vertex], points[point],
                                          1.0 / simulation->member_counts[vertex]);
    }
    return simulation->means;
}

static void write_world_vertices(sv_simulation *simulation) {
    const sv_vec3 *position = simulation->sheet.position;
    position = simulation->is_welded ? position : average_points(simulation, position);
    for (uint32_t v = 0; v < simulation->cut.welded_count; v++) {
        simulation->world_vertices[v] = frame_to_world(&simulation->frame, position[v]);
    }
}

static bool report(sv_simulation *simulation, double share) {
    const sv_drape_options *options = simulation->options;
    if (options->preview != NULL) {
        write_world_vertices(simulation);
        options->preview(options->preview_context, simulation->world_vertices,
                         simulation->cut.welded_count);
    }
    return job_report(simulation->job, share);
}

/* Pins */

/* A point that has yet to meet others is free to go there. */
static bool list_pins(sv_simulation *simulation) {
    const sv_cut_panels *cut = &simulation->cut;
    const sv_vec3 *places = average_points(simulation, cut->points);
    simulation->pins.count = 0;
    for (uint32_t v = 0; simulation->holds != NULL && v < simulation->sheet.count; v++) {
        uint32_t vertex = simulation->is_welded ? v : cut->numbers[v];
        bool is_open = !simulation->is_welded && simulation->member_counts[vertex] > 1;
        pin pin = {v, simulation->holds[vertex], places[vertex]};
        if (pin.hold != HOLD_NOTHING && !is_open &&
            !array_push(&simulation->pins, &pin, sizeof pin)) {
            return false;
        }
    }
    return true;
}

static void hold_pins(sv_simulation *simulation) {
    const pin *pins = simulation->pins.items;
    for (size_t i = 0; i < simulation->pins.count; i++) {
        sv_vec3 *point = &simulation->sheet.position[pins[i].particle];
        sv_vec3 sideways = rejection_of(vec3_sub(*point, pins[i].place), simulation->frame.up);
        *point = moved(pins[i].place, sideways, pins[i].hold == HOLD_HEIGHT ? 1 : 0);
    }
}

/* Steps */

static uint32_t steps_per_beat(const sv_simulation *simulation) {
    return (uint32_t)(BEAT / simulation->sheet.time_step + 0.5);
}

static void end_step(sv_simulation *simulation) {
    hold_pins(simulation);
    if (body_is_present(&simulation->body)) {
        sv_body_contact_resolve(simulation->probes, &simulation->sheet, &simulation->body,
                                simulation->is_welded ? 1 : CLOSING_GRIP);
    }
}

static bool start_sheet(sv_simulation *simulation, const sv_vec3 *positions) {
    sv_sheet *sheet = &simulation->sheet;
    if (!sv_sheet_build(sheet, &simulation->cut, simulation->is_welded, &simulation->pool)) {
        return false;
    }
    memcpy(sheet->position, positions, sheet->count * sizeof *positions);
    memcpy(sheet->previous, positions, sheet->count * sizeof *positions);
    return list_pins(simulation);
}

static void start_probes(sv_simulation *simulation) {
    if (body_is_present(&simulation->body)) {
        sv_probes_start(simulation->probes, &simulation->sheet, &simulation->body);
    }
}

/* Closing */

/* Cloth passes through cloth meanwhile, so panels that overlap as placed do not catch. */
static bool close_seams(sv_simulation *simulation) {
    sv_sheet *sheet = &simulation->sheet;
    sv_closing closing;
    if (!sv_closing_prepare(&closing, &simulation->cut, sheet, &simulation->body,
                            &simulation->pool)) {
        return false;
    }
    if (simulation->holds == NULL &&
        !sv_closing_raise_skirts(&closing, &simulation->cut, sheet, simulation->probes,
                                 simulation->frame.up)) {
        return false;
    }
    start_probes(simulation);
    double duration = clamped(closing.widest / CLOSING_SPEED, SHORTEST_CLOSING, LONGEST_CLOSING);
    double time = 0;
    while (time < duration + CLOSING_OVERTIME &&
           sv_closing_steer(&closing, sheet, simulation->probes, &simulation->body,
                            simulation->frame.up) > SHUT_RADIUS) {
        if (!report(simulation, time / duration)) {
            return false;
        }
        sv_load_with_cushion(sheet, simulation->probes);
        for (uint32_t step = steps_per_beat(simulation); step > 0; step--) {
            time += sheet->time_step;
            sv_sheet_advance(sheet, CLOSING_DAMPING);
            sv_closing_pull(&closing, sheet, time / duration);
            end_step(simulation);
        }
    }
    return true;
}

/* A vertex's number is never above that of its first point, so the probes can move in place. */
static bool weld_seams(sv_simulation *simulation) {
    const sv_cut_panels *cut = &simulation->cut;
    for (uint32_t point = 0, next = 0; point < cut->point_count; point++) {
        if (cut->numbers[point] == next) {
            simulation->probes[next++] = simulation->probes[point];
        }
    }
    const sv_vec3 *positions = average_points(simulation, simulation->sheet.position);
    simulation->is_welded = true;
    return start_sheet(simulation, positions) &&
           sv_self_contact_prepare(&simulation->self_contact, &simulation->sheet,
                                   &simulation->pool);
}

/* Settling */

static bool has_weight(const sv_simulation *simulation) {
    return body_is_present(&simulation->body) || simulation->holds != NULL;
}

/* Sets the loads of this moment, and says whether they are final. */
static bool set_loads(sv_simulation *simulation, double time) {
    if (has_weight(simulation)) {
        sv_load_with_weight(&simulation->sheet, simulation->frame.up,
                            clamped((time - WEIGHTLESS_TIME) / LOADING_TIME, 0, 1));
        return time > WEIGHTLESS_TIME + LOADING_TIME;
    }
    sv_load_with_pressure(&simulation->sheet, FILLING_PRESSURE);
    return time > FILLING_TIME;
}

/* Says whether any cloth was passing through the arms. */
static bool make_arms_solid(sv_simulation *simulation) {
    bool any = false;
    for (uint32_t v = 0; v < simulation->sheet.count; v++) {
        any = any || simulation->probes[v].passes_arms;
        simulation->probes[v].passes_arms = false;
    }
    if (any) {
        start_probes(simulation);
    }
    return any;
}

/* Since the last call, which left the positions in `means`. */
static double distance_travelled(sv_simulation *simulation) {
    const sv_sheet *sheet = &simulation->sheet;
    double squares = 0;
    for (uint32_t v = 0; v < sheet->count; v++) {
        sv_vec3 change = vec3_sub(sheet->position[v], simulation->means[v]);
        squares += vec3_dot(change, change);
        simulation->means[v] = sheet->position[v];
    }
    return sqrt(squares / sheet->count);
}

/* There is no floor, so cloth that is below the body would fall for ever. */
static bool has_fallen(const sv_simulation *simulation) {
    for (uint32_t v = 0; v < simulation->sheet.count; v++) {
        if (simulation->sheet.traits[v].weight > 0 &&
            vec3_dot(simulation->sheet.position[v], simulation->frame.up) >
                simulation->body.bottom) {
            return false;
        }
    }
    return body_is_present(&simulation->body) && simulation->holds == NULL;
}

static void mark_tangles(sv_simulation *simulation) {
    const sv_self_contact *self = &simulation->self_contact;
    for (uint32_t v = 0; v < simulation->sheet.count; v++) {
        simulation->probes[v].is_tangled = self->crossings.count > 0 && self->layers[v] != SV_NONE;
    }
}

static bool run_settling_beats(sv_simulation *simulation, double *time, bool *loads_are_final) {
    for (int beat = 0; beat < BEATS_PER_REST_CHECK; beat++) {
        *loads_are_final = set_loads(simulation, *time);
        /* Most garments rest after a second or two. */
        if (!report(simulation, *time / (*time + 1)) ||
            !sv_self_contact_search(&simulation->self_contact, simulation->job)) {
            return false;
        }
        mark_tangles(simulation);
        for (uint32_t step = steps_per_beat(simulation); step > 0; step--) {
            *time += simulation->sheet.time_step;
            sv_sheet_advance(&simulation->sheet, DAMPING);
            sv_self_contact_resolve(&simulation->self_contact);
            end_step(simulation);
        }
    }
    return true;
}

static bool settle(sv_simulation *simulation) {
    double time = 0;
    int quiet_checks = 0;
    start_probes(simulation);
    while (time < LONGEST_SETTLING && !simulation->fell) {
        bool loads_are_final = false;
        if (!run_settling_beats(simulation, &time, &loads_are_final)) {
            return false;
        }
        double speed = distance_travelled(simulation) / (BEATS_PER_REST_CHECK * BEAT);
        quiet_checks = loads_are_final && speed < RESTING_SPEED ? quiet_checks + 1 : 0;
        if ((quiet_checks > 0 || time > ARMS_RETURN_TIME) && make_arms_solid(simulation)) {
            quiet_checks = 0;
        }
        simulation->is_settled = quiet_checks >= QUIET_CHECKS;
        simulation->fell = has_fallen(simulation);
        bool is_untangling =
            simulation->self_contact.crossings.count > 0 && time < LONGEST_UNTANGLING;
        bool is_hopeless = time > ARMS_RETURN_TIME &&
                           (double)simulation->self_contact.crossings.count >
                               HOPELESS_TANGLE * simulation->sheet.triangle_count + FEW_CROSSINGS;
        if ((simulation->is_settled && !is_untangling) || is_hopeless) {
            break;
        }
    }
    return true;
}

bool sv_simulation_run(sv_simulation *simulation) {
    const sv_cut_panels *cut = &simulation->cut;
    sv_pool *pool = &simulation->pool;
    simulation->probes = pool_take(pool, cut->point_count, sizeof *simulation->probes);
    simulation->means = pool_take(pool, cut->welded_count, sizeof *simulation->means);
    simulation->member_counts =
        pool_take(pool, cut->welded_count, sizeof *simulation->member_counts);
    if (pool->has_failed) {
        return false;
    }
    for (uint32_t point = 0; point < cut->point_count; point++) {
        simulation->member_counts[cut->numbers[point]]++;
    }
    bool has_run =
        job_begin_stage(simulation->job, SV_PHASE_CLOSING, CLOSED_FRACTION, 0) &&
        sv_probes_exempt_skirts(simulation->probes, cut, &simulation->body, simulation->frame.up) &&
        start_sheet(simulation, cut->points) && close_seams(simulation) &&
        job_begin_stage(simulation->job, SV_PHASE_SETTLING, SETTLED_FRACTION, 0) &&
        weld_seams(simulation) && settle(simulation);
    if (has_run) {
        write_world_vertices(simulation);
    }
    return has_run;
}

void sv_simulation_free(sv_simulation *simulation) {
    sv_self_contact_free(&simulation->self_contact);
    free(simulation->pins.items);
    pool_free(&simulation->pool);
}
