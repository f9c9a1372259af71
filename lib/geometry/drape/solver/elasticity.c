/* Extended position-based dynamics with one pass at each of many small steps (Macklin and others,
 * "Small Steps in Physics Simulation"). Constraints are coloured so that those of one colour share
 * no particle. Several can then be relaxed at once, and their order favours no direction. */
#include "geometry/drape/solver/elasticity.h"

#include "geometry/drape/solver/springs.h"

/* The share of its bend that a hinge undoes between two relaxations: the most for a typical one,
 * which sets how rare they can be, and the most for any, which keeps them stable. */
static const double TYPICAL_HINGE_SHARE = 0.1;
static const double MOST_HINGE_SHARE = 0.5;
static const double TYPICAL_HINGE_SQUARES = 16.0 / 3; /* between equilateral triangles */

enum {
    COLOURS = 64
};

typedef struct sv_hinge_pack {
    sv_stencils stencils;
    sv_lanes gain;
    sv_lanes rest;
} sv_hinge_pack;

/* Packing */

/* Constraints that each start with their `ends` particles. */
typedef struct constraint_list {
    const void *items;
    uint32_t count;
    size_t size;
    int ends;
    uint32_t per_pack;
} constraint_list;

static const uint32_t *ends_of(const constraint_list *list, uint32_t index) {
    return (const void *)((const char *)list->items + index * list->size);
}

/* `taken` has the colours at each particle: first those of its patch, then those of the border. */
static uint32_t choose_bucket(const constraint_list *list, uint32_t index,
                              const sv_particles *particles, uint64_t (*taken)[2]) {
    const uint32_t *v = ends_of(list, index);
    uint32_t owner = owner_of(particles, v, list->ends);
    bool is_border = owner == particles->patch_count;
    uint64_t used = 0;
    for (int end = 0; end < list->ends; end++) {
        used |= taken[v[end]][is_border];
    }
    uint32_t colour = (uint32_t)__builtin_ctzll(~used | UINT64_C(1) << (COLOURS - 1));
    for (int end = 0; end < list->ends; end++) {
        taken[v[end]][is_border] |= UINT64_C(1) << colour;
    }
    return owner * COLOURS + colour;
}

/* The last colour takes what is left at a hub of many edges, so each of those needs a whole pack.
 */
static uint32_t room_in(const constraint_list *list, uint32_t bucket) {
    return bucket % COLOURS == COLOURS - 1 ? list->per_pack : 1;
}

/* Gives each constraint's place, counted through all packs, and sets the owners'
 * first packs. NULL when memory runs out. */
static uint32_t *place_by_colour(const constraint_list *list, const sv_sheet *sheet,
                                 const sv_particles *particles, uint32_t *starts,
                                 sv_pool *scratch) {
    uint32_t next[(MOST_PATCHES + 1) * COLOURS] = {0};
    uint64_t(*taken)[2] = pool_take(scratch, sheet->count, sizeof *taken);
    uint32_t *places = pool_take(scratch, list->count, sizeof *places);
    if (scratch->has_failed) {
        return NULL;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        places[i] = choose_bucket(list, i, particles, taken);
        next[places[i]] += room_in(list, places[i]);
    }
    uint32_t packs = 0;
    for (uint32_t bucket = 0; bucket < (particles->patch_count + 1) * COLOURS; bucket++) {
        uint32_t size = next[bucket];
        next[bucket] = list->per_pack * packs;
        packs += (size + list->per_pack - 1) / list->per_pack;
        starts[bucket / COLOURS + 1] = packs;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t bucket = places[i];
        places[i] = next[bucket];
        next[bucket] += room_in(list, bucket);
    }
    return places;
}

static void make_packs_idle(sv_elasticity *elasticity, const sv_particles *particles,
                            uint32_t owner) {
    uint32_t spare = spare_slot(particles, owner);
    for (uint32_t i = elasticity->spring_starts[owner]; i < elasticity->spring_starts[owner + 1];
         i++) {
        sv_spring_pack *pack = &elasticity->springs[i];
        for (int spring = 0; spring < SPRINGS_PER_PACK; spring++) {
            pack->from[spring] = pack->to[spring] = spare * sizeof(sv_lanes);
        }
        pack->squared_rest[0] = pack->squared_rest[1] = lanes_of(1);
    }
    for (uint32_t i = elasticity->hinge_starts[owner]; i < elasticity->hinge_starts[owner + 1];
         i++) {
        for (unsigned lane = 0; lane < LANES; lane++) {
            stencil_make_idle(&elasticity->hinges[i].stencils, lane, spare);
        }
    }
}

/* `inertia` is a particle's mass over the squared time step. With this share a sheet under load has
 * the right mean strain after a pass, until the spring takes its whole error and is no stiffer. */
static float share_of(double stiffness, double inertia) {
    return (float)smaller(stiffness / (stiffness + inertia), 0.5);
}

static void pack_spring(sv_spring_pack *packs, uint32_t place, const sv_spring *spring,
                        const uint32_t *slots, double inertia) {
    sv_spring_pack *pack = &packs[place / SPRINGS_PER_PACK];
    uint32_t half = place % SPRINGS_PER_PACK / LANES;
    uint32_t lane = place % LANES;
    pack->from[place % SPRINGS_PER_PACK] = slots[spring->v[0]] * sizeof(sv_lanes);
    pack->to[place % SPRINGS_PER_PACK] = slots[spring->v[1]] * sizeof(sv_lanes);
    pack->squared_rest[half][lane] = (float)larger(spring->rest * spring->rest, 1e-20);
    pack->pull[half][lane] = share_of(spring->tension, inertia);
    pack->push[half][lane] = share_of(spring->compression, inertia);
}

/* One relaxation gives the impulse of `period` steps. */
static void pack_hinge(sv_hinge_pack *packs, uint32_t place, const sv_hinge *hinge,
                       const uint32_t *slots, double inertia, double period) {
    sv_hinge_pack *pack = &packs[place / LANES];
    uint32_t lane = place % LANES;
    double squares = 0;
    for (int i = 0; i < 4; i++) {
        pack->stencils.slots[lane][i] = slots[hinge->v[i]];
        pack->stencils.weights[lane][i] = (float)hinge->weights[i];
        squares += hinge->weights[i] * hinge->weights[i];
    }
    double most = MOST_HINGE_SHARE / (period * squares);
    pack->gain[lane] = (float)smaller(period * hinge->stiffness / inertia, most);
    pack->rest[lane] = (float)hinge->rest;
}

static uint32_t choose_hinge_period(const sv_sheet *sheet, double inertia) {
    double share = sheet->hinge_stiffness * TYPICAL_HINGE_SQUARES / inertia;
    uint32_t period = LONGEST_HINGE_PERIOD;
    while (period > 1 && period * period * share > TYPICAL_HINGE_SHARE) {
        period /= 2;
    }
    return period;
}

bool sv_elasticity_prepare(sv_elasticity *elasticity, const sv_sheet *sheet,
                           const sv_particles *particles, double time_step, sv_pool *pool) {
    double inertia = sheet->particle_mass / (time_step * time_step);
    *elasticity = (sv_elasticity){.hinge_period = choose_hinge_period(sheet, inertia)};
    constraint_list springs = {sheet->springs, sheet->spring_count, sizeof(sv_spring), 2,
                               SPRINGS_PER_PACK};
    constraint_list hinges = {sheet->hinges, sheet->hinge_count, sizeof(sv_hinge), 4, LANES};
    sv_pool scratch = {0};
    uint32_t *spring_places =
        place_by_colour(&springs, sheet, particles, elasticity->spring_starts, &scratch);
    uint32_t *hinge_places =
        place_by_colour(&hinges, sheet, particles, elasticity->hinge_starts, &scratch);
    uint32_t end = particles->patch_count + 1;
    elasticity->springs = pool_take(pool, elasticity->spring_starts[end], sizeof(sv_spring_pack));
    elasticity->hinges = pool_take(pool, elasticity->hinge_starts[end], sizeof(sv_hinge_pack));
    bool has_memory = spring_places != NULL && hinge_places != NULL && !pool->has_failed;
    for (uint32_t owner = 0; has_memory && owner < end; owner++) {
        make_packs_idle(elasticity, particles, owner);
    }
    for (uint32_t i = 0; has_memory && i < sheet->spring_count; i++) {
        pack_spring(elasticity->springs, spring_places[i], &sheet->springs[i], particles->slots,
                    inertia);
    }
    for (uint32_t i = 0; has_memory && i < sheet->hinge_count; i++) {
        pack_hinge(elasticity->hinges, hinge_places[i], &sheet->hinges[i], particles->slots,
                   inertia, elasticity->hinge_period);
    }
    pool_free(&scratch);
    return has_memory;
}

/* Relaxing */

/* A hinge that is curved at rest keeps the normal that it has at the anchors. */
static void rebase_hinges(sv_hinge_pack *pack, const sv_lanes *anchors) {
    pack->stencils.base = stencils_sum(&pack->stencils, anchors);
    for (unsigned bits = lanes_bits(pack->rest != 0); bits != 0;) {
        unsigned lane = take_lane(&bits);
        sv_vec3 at[4];
        for (int i = 0; i < 4; i++) {
            at[i] = double_of(anchors[pack->stencils.slots[lane][i]]);
        }
        sv_lanes bend = single_of(hinge_normal(at)) * pack->rest[lane];
        x4_set_lane(&pack->stencils.base, lane, x4_lane(&pack->stencils.base, lane) - bend);
    }
}

static void relax_hinges(const sv_hinge_pack *first, const sv_hinge_pack *end, sv_lanes *offsets) {
    for (const sv_hinge_pack *pack = first; pack < end; pack++) {
        sv_vec3x4 error = x4_add(pack->stencils.base, stencils_sum(&pack->stencils, offsets));
        stencils_push(&pack->stencils, x4_scale(error, -pack->gain), offsets);
    }
}

void sv_elasticity_relax(const sv_elasticity *elasticity, const sv_particles *particles,
                         uint32_t owner, uint32_t step) {
    sv_spring_pack *springs = elasticity->springs + elasticity->spring_starts[owner];
    uint32_t count = elasticity->spring_starts[owner + 1] - elasticity->spring_starts[owner];
    sv_hinge_pack *hinges = elasticity->hinges + elasticity->hinge_starts[owner];
    sv_hinge_pack *hinges_end = elasticity->hinges + elasticity->hinge_starts[owner + 1];
    if (step == 0) {
        sv_springs_rebase(springs, count, particles->anchor);
        for (sv_hinge_pack *pack = hinges; pack < hinges_end; pack++) {
            rebase_hinges(pack, particles->anchor);
        }
    }
    if (step % elasticity->hinge_period == 0) {
        relax_hinges(hinges, hinges_end, particles->offset);
    }
    sv_springs_relax(springs, count, particles->offset);
}
