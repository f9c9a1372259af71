/* In a step the particles move freely, and then springs, contacts, pins and the body correct them.
 * The patches do their part together, and the border follows. Pins and the body must have the last
 * word, so a patch applies them only at the start of its next step. */
#include "geometry/drape/solver/stepper.h"

/* Metres a second. Contacts are searched for rarely, so nothing may move far between searches. */
static const double TOP_SPEED = 1;

static const float CUSHION_DEPTH = 0.02F; /* metres */

void sv_stepper_free(sv_stepper *stepper) {
    sv_self_contact_free(&stepper->self_contact);
    stepper->self_contact = (sv_self_contact){0};
    pool_free(&stepper->pool);
}

bool sv_stepper_set_time_step(sv_stepper *stepper, double time_step) {
    const sv_particles *particles = &stepper->particles;
    uint32_t periods = (uint32_t)ceil(BEAT / time_step / LONGEST_HINGE_PERIOD);
    stepper->steps_per_beat = periods * LONGEST_HINGE_PERIOD;
    stepper->time_step = BEAT / stepper->steps_per_beat;
    memcpy(particles->previous, particles->offset,
           particles->slot_count * sizeof *particles->offset);
    return sv_elasticity_prepare(&stepper->elasticity, stepper->sheet, particles,
                                 stepper->time_step, &stepper->pool);
}

bool sv_stepper_start(sv_stepper *stepper, double time_step) {
    sv_stepper_free(stepper);
    sv_particles *particles = &stepper->particles;
    sv_pool *pool = &stepper->pool;
    if (!sv_particles_start(particles, stepper->sheet, stepper->up, pool)) {
        return false;
    }
    uint32_t packs = particles->slot_count / LANES;
    stepper->loads = pool_take(pool, packs, sizeof *stepper->loads);
    stepper->body_contact = (sv_body_contact){
        .body = stepper->body,
        .roles = stepper->roles,
        .sheet = stepper->sheet,
        .particles = particles,
        .probes = pool_take(pool, packs, sizeof(sv_probes)),
    };
    return !pool->has_failed && sv_stepper_set_time_step(stepper, time_step);
}

static void find_body(void *context, uint32_t patch) {
    sv_body_contact_start(context, patch);
}

void sv_stepper_find_body(sv_stepper *stepper) {
    sv_team_run(stepper->team, stepper->particles.patch_count, find_body, &stepper->body_contact);
}

/* Lifts slack cloth a little off the body, so that a tight band closes under gathers and does not
 * trap them. */
static void add_cushion(sv_stepper *stepper, uint32_t patch, float push) {
    const sv_particles *particles = &stepper->particles;
    for (uint32_t slot = particles->patch_starts[patch]; slot < particles->patch_ends[patch];
         slot += LANES) {
        const sv_probes *probes = &stepper->body_contact.probes[slot / LANES];
        sv_lanes heights = probe_heights(probes, x4_load(&particles->offset[slot]));
        sv_lanes share =
            lanes_min(lanes_max(1 - heights / CUSHION_DEPTH, lanes_of(0)), lanes_of(1));
        sv_vec3x4 *load = &stepper->loads[slot / LANES];
        *load = x4_moved(*load, probes->normal, share * push);
    }
}

static void set_loads(sv_stepper *stepper, uint32_t patch) {
    const sv_forces *forces = &stepper->forces;
    const sv_particles *particles = &stepper->particles;
    double squared_step = stepper->time_step * stepper->time_step;
    for (uint32_t slot = particles->patch_starts[patch]; particles->numbers[slot] != SV_NONE;
         slot++) {
        uint32_t v = particles->numbers[slot];
        sv_vec3 acceleration = forces->pressures != NULL
                                   ? vec3_add(forces->gravity, forces->pressures[v])
                                   : forces->gravity;
        sv_vec3 load = vec3_scale(acceleration, squared_step * stepper->sheet->traits[v].weight);
        x4_set_lane(&stepper->loads[slot / LANES], slot % LANES, single_of(load));
    }
    if (forces->cushion > 0) {
        add_cushion(stepper, patch, (float)(forces->cushion * squared_step));
    }
}

static void move_freely(const sv_stepper *stepper, uint32_t patch) {
    sv_lanes *offsets = stepper->particles.offset;
    sv_lanes *previous = stepper->particles.previous;
    const sv_vec3x4 *loads = stepper->loads;
    sv_lanes kept = lanes_of((float)(1 / (1 + stepper->forces.damping * stepper->time_step)));
    float longest = (float)(TOP_SPEED * stepper->time_step);
    uint32_t end = stepper->particles.patch_ends[patch];
    for (uint32_t slot = stepper->particles.patch_starts[patch]; slot < end; slot += LANES) {
        sv_lanes *now = &offsets[slot];
        sv_lanes *before = &previous[slot];
        sv_singles at = {now[0], now[1], now[2], now[3]};
        sv_vec3x4 last =
            x4_from_singles(at.a - before[0], at.b - before[1], at.c - before[2], at.d - before[3]);
        sv_vec3x4 stride = x4_moved(loads[slot / LANES], last, kept);
        if (lanes_bits(x4_dot(stride, stride) > longest * longest) != 0) {
            stride = x4_scale(stride, lanes_min(longest / x4_length(stride), lanes_of(1)));
        }
        sv_singles strides = x4_to_singles(stride);
        before[0] = at.a;
        before[1] = at.b;
        before[2] = at.c;
        before[3] = at.d;
        now[0] = at.a + strides.a;
        now[1] = at.b + strides.b;
        now[2] = at.c + strides.c;
        now[3] = at.d + strides.d;
    }
}

static void hold_pins(const sv_stepper *stepper, uint32_t patch) {
    const sv_particles *particles = &stepper->particles;
    for (size_t i = 0; i < stepper->pins->count; i++) {
        const sv_pin *pin = (const sv_pin *)stepper->pins->items + i;
        if (particles->patches[pin->particle] == patch) {
            uint32_t slot = particles->slots[pin->particle];
            sv_vec3 stray = vec3_sub(position_in_slot(particles, slot), pin->place);
            sv_vec3 place =
                moved(pin->place, rejection_of(stray, stepper->up), pin->holds_only_height);
            particles->offset[slot] =
                single_of(vec3_sub(place, double_of(particles->anchor[slot])));
        }
    }
}

static void relax(const sv_stepper *stepper, uint32_t owner, uint32_t step) {
    sv_elasticity_relax(&stepper->elasticity, &stepper->particles, owner, step);
    sv_self_contact_resolve(&stepper->self_contact, &stepper->particles, owner, step,
                            stepper->time_step);
}

static void finish_step(const sv_stepper *stepper, uint32_t patch, uint32_t step) {
    const sv_forces *forces = &stepper->forces;
    if (forces->closing != NULL) {
        sv_closing_pull(forces->closing, &stepper->particles, patch,
                        forces->time + (step + 1) * stepper->time_step, stepper->time_step);
    }
    hold_pins(stepper, patch);
    if (body_is_present(stepper->body)) {
        sv_body_contact_resolve(&stepper->body_contact, patch, stepper->time_step);
    }
}

static void step_patch(void *context, uint32_t patch) {
    sv_stepper *stepper = context;
    uint32_t step = stepper->progress[patch].step++;
    if (step == 0) {
        set_loads(stepper, patch);
        sv_body_contact_set_grip(&stepper->body_contact, patch, stepper->forces.grip,
                                 stepper->forces.tangles);
    } else {
        finish_step(stepper, patch, step - 1);
    }
    move_freely(stepper, patch);
    relax(stepper, patch, step);
}

static void finish_beat(void *context, uint32_t patch) {
    sv_stepper *stepper = context;
    finish_step(stepper, patch, stepper->steps_per_beat - 1);
    sv_body_contact_reanchor(&stepper->body_contact, patch);
    stepper->progress[patch] = (sv_patch_progress){
        .furthest = sv_particles_reanchor(&stepper->particles, patch, stepper->sheet)};
}

double sv_stepper_run_beat(sv_stepper *stepper, const sv_forces *forces) {
    uint32_t patch_count = stepper->particles.patch_count;
    stepper->forces = *forces;
    for (uint32_t step = 0; step < stepper->steps_per_beat; step++) {
        sv_team_run(stepper->team, patch_count, step_patch, stepper);
        relax(stepper, patch_count, step);
    }
    sv_team_run(stepper->team, patch_count, finish_beat, stepper);
    stepper->self_contact.is_packed = true;
    double furthest = 0;
    for (uint32_t patch = 0; patch < patch_count; patch++) {
        furthest = larger(furthest, stepper->progress[patch].furthest);
    }
    return furthest;
}
