#include "geometry/drape/simulation.h"

#include "geometry/drape/solver/pleats.h"
#include "geometry/drape/solver/pressure.h"
#include "geometry/drape/solver/time_step.h"

/* Times are in simulated seconds, and speeds in metres a second. */
static const double DAMPING = 6; /* about critical for a skirt that swings */

/* Gathers can flutter for ever as their contacts come and go. So stiffened cloth that has not
 * come to rest after a while is damped more and more. */
static const double DAMPING_DELAY = 1.5;
static const double DAMPING_RISE = 20; /* in each second */
static const double MOST_DAMPING = 30;

static const double CLOSING_DAMPING = 12; /* which keeps a closing tube round */
static const double CLOSING_OVERTIME = 0.4;
static const double CLOSING_CUSHION = 100; /* m/s² */

/* The share of its friction that closing cloth has. Less lets straps slip off the shoulders, and
 * more locks in the strain of being pulled on. */
static const double CLOSING_GRIP = 0.5;

static const double WEIGHTLESS_TIME = 0.1; /* after the weld, for its creases to open */
static const double LOADING_TIME = 0.3;    /* over which the weight comes on */
static const double ARMS_RETURN_TIME = 1.2;
static const double LONGEST_SETTLING = 6;
static const double LONGEST_UNTANGLING = 3;
static const double HOPELESS_TANGLE = 0.1; /* crossings for each triangle, once the arms are back */

/* The root mean square over all vertices. */
static const double SLOW_SPEED = 0.025;
static const double RESTING_SPEED = 0.005;

static const double FILLING_TIME = 1;
static const double FILLING_PRESSURE = 4; /* as an acceleration, in m/s² */

/* Shares of the job's progress. */
static const double CLOSED_FRACTION = 0.3;
static const double SETTLED_FRACTION = 0.98;

enum {
    BEATS_PER_CHECK = 12,
    FEW_CROSSINGS = 500, /* which are always worth untangling */
    QUIET_CHECKS = 2,    /* in a row, since cloth also stands still at the end of a swing */
};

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
    position = simulation->sheet.is_welded ? position : average_points(simulation, position);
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

/* Starting a sheet */

/* A point that has yet to meet others is free to go there. */
static bool list_pins(sv_simulation *simulation) {
    const sv_sheet *sheet = &simulation->sheet;
    simulation->pins.count = 0;
    if (simulation->holds == NULL) {
        return true;
    }
    const sv_vec3 *places = average_points(simulation, simulation->cut.starts);
    for (uint32_t v = 0; v < sheet->count; v++) {
        uint32_t vertex = welded_vertex_of(sheet, v);
        bool is_open = !sheet->is_welded && simulation->member_counts[vertex] > 1;
        sv_pin pin = {v, simulation->holds[vertex] == HOLD_HEIGHT, places[vertex]};
        if (simulation->holds[vertex] != HOLD_NOTHING && !is_open &&
            !array_push(&simulation->pins, &pin, sizeof pin)) {
            return false;
        }
    }
    return true;
}

static bool start_sheet(sv_simulation *simulation, const sv_vec3 *positions, bool is_welded) {
    sv_sheet *sheet = &simulation->sheet;
    if (!sv_sheet_build(sheet, &simulation->cut, is_welded, &simulation->pool)) {
        return false;
    }
    memcpy(sheet->position, positions, sheet->count * sizeof *positions);
    return list_pins(simulation);
}

static bool find_body(void *stepper) {
    sv_stepper_find_body(stepper);
    return true;
}

static bool start_stepping(sv_simulation *simulation) {
    if (!sv_stepper_start(&simulation->stepper, sv_time_step_for_moving(&simulation->sheet))) {
        return false;
    }
    simulation->team.helper_count = simulation->stepper.particles.patch_count - 1;
    return sv_team_gather(&simulation->team, find_body, &simulation->stepper);
}

/* Closing */

typedef struct closing_run {
    sv_simulation *simulation;
    sv_closing closing;
    double time;
} closing_run;

static bool run_closing_beat(void *context) {
    closing_run *run = context;
    sv_simulation *simulation = run->simulation;
    sv_detours_plan(&run->closing.detours, &simulation->sheet, simulation->roles, simulation->body,
                    simulation->frame.up, &simulation->team);
    sv_stepper_run_beat(&simulation->stepper, &(sv_forces){.damping = CLOSING_DAMPING,
                                                           .grip = CLOSING_GRIP,
                                                           .cushion = CLOSING_CUSHION,
                                                           .closing = &run->closing,
                                                           .time = run->time});
    run->time += BEAT;
    return true;
}

/* Cloth passes through cloth meanwhile, so panels that overlap as placed do not catch. */
static bool close_seams(sv_simulation *simulation) {
    sv_sheet *sheet = &simulation->sheet;
    const sv_cut_panels *cut = &simulation->cut;
    closing_run run = {.simulation = simulation};
    sv_closing *closing = &run.closing;
    bool goes_on =
        sv_closing_prepare(closing, cut, sheet, simulation->body, &simulation->pool) &&
        (simulation->holds != NULL ||
         sv_closing_raise_skirts(closing, cut, sheet, simulation->roles, simulation->frame.up)) &&
        report(simulation, 0) && start_stepping(simulation);
    while (goes_on && run.time < closing->duration + CLOSING_OVERTIME &&
           !sv_closing_is_done(closing, sheet)) {
        goes_on = sv_team_gather(&simulation->team, run_closing_beat, &run) &&
                  report(simulation, run.time / closing->duration);
    }
    return goes_on;
}

/* A vertex's number is never above that of its first point, so the roles can move in place. */
static bool weld_seams(sv_simulation *simulation) {
    const sv_cut_panels *cut = &simulation->cut;
    for (uint32_t point = 0, next = 0; point < cut->point_count; point++) {
        if (cut->numbers[point] == next) {
            simulation->roles[next++] = simulation->roles[point];
        }
    }
    return start_sheet(simulation, average_points(simulation, simulation->sheet.position), true) &&
           sv_contact_search_prepare(&simulation->search, &simulation->sheet, &simulation->pool);
}

/* Settling */

typedef struct settling_run {
    sv_simulation *simulation;
    double time;
    double travel;       /* no particle has gone further since the last search */
    sv_vec3 *checked_at; /* the positions at the last check for rest */
    sv_vec3 *pressures;  /* NULL for cloth that has weight */
    int quiet_checks;
    double stiffened_at; /* infinite before that */
} settling_run;

static bool loads_are_final(const settling_run *run) {
    return run->time > (run->pressures == NULL ? WEIGHTLESS_TIME + LOADING_TIME : FILLING_TIME);
}

static bool run_settling_beat(void *context) {
    settling_run *run = context;
    sv_simulation *simulation = run->simulation;
    sv_contact_search *search = &simulation->search;
    sv_stepper *stepper = &simulation->stepper;
    if (run->travel >= CONTACTS_LAST_FOR || search->crossings.count > 0) {
        run->travel = 0;
        if (!sv_contact_search_run(search, &simulation->team) ||
            !sv_self_contact_set(&stepper->self_contact, &stepper->particles, &search->contacts)) {
            return false;
        }
    }
    double overdue = run->time - run->stiffened_at - DAMPING_DELAY;
    sv_forces forces = {.damping = clamped(DAMPING + DAMPING_RISE * overdue, DAMPING, MOST_DAMPING),
                        .grip = 1,
                        .tangles = search->crossings.count > 0 ? search->tangles.layers : NULL,
                        .pressures = run->pressures};
    if (run->pressures != NULL) {
        sv_pressure_find_loads(&simulation->sheet, FILLING_PRESSURE, run->pressures);
    } else {
        double share = clamped((run->time - WEIGHTLESS_TIME) / LOADING_TIME, 0, 1);
        forces.gravity = vec3_scale(simulation->frame.up, -share * STANDARD_GRAVITY);
    }
    run->travel += sv_stepper_run_beat(stepper, &forces);
    run->time += BEAT;
    return true;
}

/* Says whether any cloth was passing through the arms. */
static bool make_arms_solid(sv_simulation *simulation) {
    bool any = false;
    for (uint32_t v = 0; v < simulation->sheet.count; v++) {
        any = any || simulation->roles[v].passes_arms;
        simulation->roles[v].passes_arms = false;
    }
    return any && sv_team_gather(&simulation->team, find_body, &simulation->stepper);
}

/* The root mean square over the particles, since the last call. */
static double distance_travelled(settling_run *run) {
    const sv_sheet *sheet = &run->simulation->sheet;
    double squares = 0;
    for (uint32_t v = 0; v < sheet->count; v++) {
        sv_vec3 change = vec3_sub(sheet->position[v], run->checked_at[v]);
        squares += vec3_dot(change, change);
        run->checked_at[v] = sheet->position[v];
    }
    return sqrt(squares / sheet->count);
}

/* There is no floor, so cloth that is below the body would fall for ever. */
static bool has_fallen(const sv_simulation *simulation) {
    for (uint32_t v = 0; v < simulation->sheet.count; v++) {
        if (simulation->sheet.traits[v].weight > 0 &&
            vec3_dot(simulation->sheet.position[v], simulation->frame.up) >
                simulation->body->bottom) {
            return false;
        }
    }
    return body_is_present(simulation->body) && simulation->holds == NULL;
}

static bool run_until_next_check(settling_run *run) {
    for (int beat = 0; beat < BEATS_PER_CHECK; beat++) {
        /* Most garments rest after a second or two. */
        if (!report(run->simulation, run->time / (run->time + 1)) ||
            !sv_team_gather(&run->simulation->team, run_settling_beat, run)) {
            return false;
        }
    }
    return true;
}

static bool is_untangling(const settling_run *run) {
    return run->simulation->search.crossings.count > 0 && run->time < LONGEST_UNTANGLING;
}

/* Whether more time would change little. */
static bool is_over(const settling_run *run) {
    const sv_simulation *simulation = run->simulation;
    double crossings = (double)simulation->search.crossings.count;
    bool is_hopeless =
        run->time > ARMS_RETURN_TIME &&
        crossings > HOPELESS_TANGLE * simulation->sheet.triangle_count + FEW_CROSSINGS;
    return (simulation->is_settled && !is_untangling(run)) || is_hopeless || simulation->fell ||
           run->time >= LONGEST_SETTLING;
}

/* Cloth that has all but stopped gets its full stiffness, and settles from there. */
static bool stiffen(settling_run *run) {
    sv_simulation *simulation = run->simulation;
    run->stiffened_at = run->time;
    run->quiet_checks = 0;
    sv_sheet_firm_up(&simulation->sheet);
    return sv_stepper_set_time_step(&simulation->stepper,
                                    sv_time_step_for_resting(&simulation->sheet));
}

/* Moves on to the next stage when the cloth has slowed: solid arms, full stiffness, and rest. */
static bool check_progress(settling_run *run) {
    sv_simulation *simulation = run->simulation;
    double speed = distance_travelled(run) / (BEATS_PER_CHECK * BEAT);
    bool is_slow = loads_are_final(run) && speed < SLOW_SPEED;
    run->quiet_checks = is_slow && speed < RESTING_SPEED ? run->quiet_checks + 1 : 0;
    simulation->fell = has_fallen(simulation);
    if ((is_slow || run->time > ARMS_RETURN_TIME) && make_arms_solid(simulation)) {
        run->quiet_checks = 0;
    } else if (is_slow && run->time < run->stiffened_at && !is_untangling(run)) {
        return stiffen(run);
    }
    simulation->is_settled = run->quiet_checks >= QUIET_CHECKS && run->time > run->stiffened_at;
    return true;
}

static bool settle(sv_simulation *simulation) {
    sv_pool *pool = &simulation->pool;
    settling_run run = {.simulation = simulation, .travel = INFINITY, .stiffened_at = INFINITY};
    run.checked_at = pool_take(pool, simulation->sheet.count, sizeof *run.checked_at);
    if (!body_is_present(simulation->body) && simulation->holds == NULL) {
        run.pressures = pool_take(pool, simulation->sheet.count, sizeof *run.pressures);
    }
    bool goes_on = !pool->has_failed && start_stepping(simulation);
    while (goes_on && !is_over(&run)) {
        goes_on = run_until_next_check(&run) && check_progress(&run);
    }
    return goes_on;
}

bool sv_simulation_run(sv_simulation *simulation) {
    const sv_cut_panels *cut = &simulation->cut;
    sv_pool *pool = &simulation->pool;
    simulation->roles = pool_take(pool, cut->point_count, sizeof *simulation->roles);
    simulation->means = pool_take(pool, cut->welded_count, sizeof *simulation->means);
    simulation->member_counts =
        pool_take(pool, cut->welded_count, sizeof *simulation->member_counts);
    sv_vec3 *starts = pool_take(pool, cut->point_count, sizeof *starts);
    simulation->cut.starts = starts;
    if (pool->has_failed) {
        return false;
    }
    for (uint32_t point = 0; point < cut->point_count; point++) {
        simulation->member_counts[cut->numbers[point]]++;
    }
    simulation->team.job = simulation->job;
    simulation->stepper = (sv_stepper){.sheet = &simulation->sheet,
                                       .body = simulation->body,
                                       .roles = simulation->roles,
                                       .pins = &simulation->pins,
                                       .up = simulation->frame.up,
                                       .team = &simulation->team};
    bool has_run =
        job_begin_stage(simulation->job, SV_PHASE_CLOSING, CLOSED_FRACTION, 0) &&
        sv_pleat_full_skirts(cut, simulation->body, simulation->frame.up, starts) &&
        sv_roles_assign(simulation->roles, cut, simulation->body, simulation->frame.up) &&
        start_sheet(simulation, cut->starts, false) && close_seams(simulation) &&
        job_begin_stage(simulation->job, SV_PHASE_SETTLING, SETTLED_FRACTION, 0) &&
        weld_seams(simulation) && settle(simulation);
    if (has_run) {
        write_world_vertices(simulation);
    }
    return has_run;
}

void sv_simulation_free(sv_simulation *simulation) {
    sv_stepper_free(&simulation->stepper);
    sv_contact_search_free(&simulation->search);
    free(simulation->pins.items);
    pool_free(&simulation->pool);
}
