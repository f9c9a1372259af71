#include "geometry/drape/solver/self_contact.h"

static const float FRICTION = 0.2F;
static const double SEPARATION_SPEED = 0.3; /* metres a second, for layers that are too close */

typedef struct contact_pack {
    sv_stencils stencils;
    sv_vec3x4 normal;
    sv_lanes gap, least_gap;
    sv_lanes mobility; /* one over the sum of the squared weights */
} contact_pack;

bool sv_self_contact_set(sv_self_contact *self, const sv_particles *particles,
                         const sv_array *contacts) {
    uint32_t owners = particles->patch_count + 1;
    uint32_t next[MOST_PATCHES + 1] = {0};
    self->contacts = contacts->items;
    self->is_packed = false;
    for (size_t i = 0; i < contacts->count; i++) {
        next[owner_of(particles, self->contacts[i].v, 4)]++;
    }
    for (uint32_t owner = 0; owner < owners; owner++) {
        self->contact_starts[owner + 1] = self->contact_starts[owner] + next[owner];
        self->pack_starts[owner + 1] = self->pack_starts[owner] + packs_for(next[owner]);
        next[owner] = self->contact_starts[owner];
    }
    if (!array_reserve(&self->order, contacts->capacity, sizeof(uint32_t)) ||
        !array_reserve(&self->packs, contacts->capacity / LANES + owners, sizeof(contact_pack))) {
        return false;
    }
    uint32_t *order = self->order.items;
    for (uint32_t i = 0; i < contacts->count; i++) {
        order[next[owner_of(particles, self->contacts[i].v, 4)]++] = i;
    }
    return true;
}

void sv_self_contact_free(sv_self_contact *self) {
    free(self->order.items);
    free(self->packs.items);
}

static void pack_contact(contact_pack *pack, unsigned lane, const sv_contact *contact,
                         const uint32_t *slots) {
    float squares = 0;
    for (int i = 0; i < 4; i++) {
        pack->stencils.slots[lane][i] = slots[contact->v[i]];
        pack->stencils.weights[lane][i] = contact->weights[i];
        squares += contact->weights[i] * contact->weights[i];
    }
    const float *normal = contact->normal;
    x4_set_lane(&pack->normal, lane, (sv_lanes){normal[0], normal[1], normal[2]});
    pack->gap[lane] = contact->gap;
    pack->least_gap[lane] = contact->least_gap;
    pack->mobility[lane] = 1 / squares;
}

/* Neighbours in the list tend to share particles, and would each push them the whole way. So a
 * pack's lanes come from the list's four quarters. */
static void pack_contacts(const sv_self_contact *self, const sv_particles *particles,
                          uint32_t owner) {
    contact_pack *packs = (contact_pack *)self->packs.items + self->pack_starts[owner];
    uint32_t pack_count = self->pack_starts[owner + 1] - self->pack_starts[owner];
    const uint32_t *order = self->order.items;
    uint32_t spare = spare_slot(particles, owner);
    for (uint32_t i = 0; i < pack_count; i++) {
        packs[i] = (contact_pack){0};
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint32_t place = self->contact_starts[owner] + lane * pack_count + i;
            if (place < self->contact_starts[owner + 1]) {
                pack_contact(&packs[i], lane, &self->contacts[order[place]], particles->slots);
            } else {
                stencil_make_idle(&packs[i].stencils, lane, spare);
            }
        }
    }
}

LANES_INLINE void resolve_pack(const contact_pack *pack, const sv_particles *particles,
                               float separation) {
    sv_vec3x4 moved = stencils_sum(&pack->stencils, particles->offset);
    sv_lanes distance = x4_dot(x4_add(pack->stencils.base, moved), pack->normal);
    sv_lanes depth = pack->gap - distance;
    if (lanes_bits(depth > 0) == 0) {
        return;
    }
    sv_vec3x4 stride = x4_sub(moved, stencils_sum(&pack->stencils, particles->previous));
    sv_lanes push = lanes_min(separation - x4_dot(stride, pack->normal), depth);
    push = lanes_max(push, pack->least_gap - distance);
    sv_vec3x4 change =
        push_with_friction(stride, pack->normal, lanes_max(push, lanes_of(0)), lanes_of(FRICTION));
    stencils_push(&pack->stencils, x4_scale(change, pack->mobility), particles->offset);
}

void sv_self_contact_resolve(const sv_self_contact *self, const sv_particles *particles,
                             uint32_t owner, uint32_t step, double time_step) {
    contact_pack *packs = self->packs.items;
    uint32_t first = self->pack_starts[owner];
    uint32_t end = self->pack_starts[owner + 1];
    if (step == 0 && first < end) {
        if (!self->is_packed) {
            pack_contacts(self, particles, owner);
        }
        for (uint32_t i = first; i < end; i++) {
            packs[i].stencils.base = stencils_sum(&packs[i].stencils, particles->anchor);
        }
    }
    float separation = (float)(SEPARATION_SPEED * time_step);
    for (uint32_t i = first; i < end; i++) {
        resolve_pack(&packs[i], particles, separation);
    }
}
