/* A particle knows the nearest point of the body, and takes the surface there for a plane. It asks
 * again only when it has moved, so resting cloth costs next to nothing. It never leaves the empty
 * ball around the place where it asked, and thus stays on its side of the surface without knowing
 * which way that is wound. */
#include "geometry/drape/solver/body_contact.h"

static const double REACH = 0.06;       /* of a search, in metres */
static const double ESCAPE_SPEED = 0.5; /* of a particle in the body, in metres a second */
static const double LEAST_RANGE = 2e-4;

/* In a crease such as an armpit, the plane of one side pushes a particle towards the other. Taut
 * cloth would wedge it in, so a move that ends nearer to the body than this is taken back. */
static const double LEAST_CLEARANCE = 0.001;

/* Shares of its distance from the body. A particle asks again beyond the first, and one step never
 * takes it beyond the second. With no room between them, it would be jerked back each time. */
static const double RANGE_SHARE = 0.6;
static const double FREE_SHARE = 0.95;

static void ask(const sv_body_contact *contact, uint32_t slot, bool may_be_inside) {
    const sv_body *body = contact->body;
    sv_vec3 point = position_in_slot(contact->particles, slot);
    bool passes_arms = contact->roles[contact->particles->numbers[slot]].passes_arms;
    bool is_inside = may_be_inside && sv_body_holds(body, point) &&
                     !(passes_arms && sv_body_arm_is_nearest(body, point));
    double reach = is_inside ? INFINITY : REACH;
    sv_nearest nearest = is_inside ? sv_body_find_exit(body, point, !passes_arms)
                                   : sv_body_find_nearest(body, point, reach, !passes_arms);
    double distance = sqrt(nearest.squared_distance);
    double side = is_inside ? -1 : 1;
    sv_vec3 away = direction_of(vec3_sub(point, nearest.point));
    sv_vec3 normal = vec3_scale(away, nearest.squared_distance < reach * reach ? side : 0);
    double range = larger(is_inside ? BODY_GAP / 2 : RANGE_SHARE * distance, LEAST_RANGE);

    sv_probes *probes = &contact->probes[slot / LANES];
    x4_set_lane(&probes->origin, slot % LANES, contact->particles->offset[slot]);
    x4_set_lane(&probes->normal, slot % LANES, single_of(normal));
    probes->distance[slot % LANES] = (float)(side * distance);
    probes->squared_range[slot % LANES] = (float)(range * range);
}

void sv_body_contact_start(const sv_body_contact *contact, uint32_t patch) {
    const sv_particles *particles = contact->particles;
    for (uint32_t slot = particles->patch_starts[patch]; slot < particles->patch_ends[patch];
         slot++) {
        uint32_t v = particles->numbers[slot];
        if (body_is_present(contact->body) && v != SV_NONE &&
            contact->sheet->traits[v].weight > 0) {
            ask(contact, slot, true);
        } else {
            contact->probes[slot / LANES].distance[slot % LANES] = (float)REACH;
            contact->probes[slot / LANES].squared_range[slot % LANES] = INFINITY;
        }
    }
}

void sv_body_contact_set_grip(const sv_body_contact *contact, uint32_t patch, double grip,
                              const uint32_t *tangles) {
    const sv_particles *particles = contact->particles;
    for (uint32_t slot = particles->patch_starts[patch]; particles->numbers[slot] != SV_NONE;
         slot++) {
        uint32_t v = particles->numbers[slot];
        bool is_tangled = tangles != NULL && tangles[v] != SV_NONE;
        contact->probes[slot / LANES].friction[slot % LANES] =
            is_tangled ? 0 : (float)(grip * contact->sheet->traits[v].friction);
    }
}

/* For a particle that has left its range. */
static void follow(const sv_body_contact *contact, uint32_t slot) {
    const sv_probes *probes = &contact->probes[slot / LANES];
    sv_lanes *offset = &contact->particles->offset[slot];
    sv_lanes origin = x4_lane(&probes->origin, slot % LANES);
    double distance = probes->distance[slot % LANES];
    double free_radius = larger(FREE_SHARE * distance, 2 * LEAST_RANGE);
    double travelled = length_of(double_of(*offset - origin));
    if (distance > 0 && travelled > free_radius) {
        *offset = origin + (*offset - origin) * (float)(free_radius / travelled);
    }
    ask(contact, slot, distance < free_radius);
    if (distance > 0 && probes->distance[slot % LANES] < smaller(distance, LEAST_CLEARANCE)) {
        *offset = origin;
        ask(contact, slot, false);
    }
}

/* A particle that was too deep already comes out gently, and one inside has no friction. */
LANES_INLINE sv_vec3x4 push_out(const sv_probes *probes, sv_vec3x4 stride, sv_lanes depth,
                                float escape) {
    sv_lanes sunk = -x4_dot(probes->normal, stride);
    sv_lanes push = lanes_max(lanes_min(depth, sunk + escape), lanes_of(0));
    sv_lanes friction = lanes_choose(probes->distance > 0, probes->friction, lanes_of(0));
    return push_with_friction(stride, probes->normal, push, friction);
}

void sv_body_contact_resolve(const sv_body_contact *contact, uint32_t patch, double time_step) {
    const sv_particles *particles = contact->particles;
    float escape = (float)(ESCAPE_SPEED * time_step);
    uint32_t end = particles->patch_ends[patch];
    for (uint32_t slot = particles->patch_starts[patch]; slot < end; slot += LANES) {
        const sv_probes *probes = &contact->probes[slot / LANES];
        sv_vec3x4 offsets = x4_load(&particles->offset[slot]);
        sv_lanes depth = (float)BODY_GAP - probe_heights(probes, offsets);
        if (lanes_bits(depth > 0) != 0) {
            sv_vec3x4 stride = x4_sub(offsets, x4_load(&particles->previous[slot]));
            offsets = x4_add(offsets, push_out(probes, stride, depth, escape));
            x4_store(&particles->offset[slot], offsets);
        }
        sv_vec3x4 travel = x4_sub(offsets, probes->origin);
        for (unsigned bits = lanes_bits(x4_dot(travel, travel) > probes->squared_range); bits;) {
            follow(contact, slot + take_lane(&bits));
        }
    }
}

void sv_body_contact_reanchor(const sv_body_contact *contact, uint32_t patch) {
    const sv_particles *particles = contact->particles;
    for (uint32_t slot = particles->patch_starts[patch]; slot < particles->patch_ends[patch];
         slot += LANES) {
        sv_vec3x4 anchors = x4_load(&particles->anchor[slot]);
        sv_vec3x4 shift = x4_sub(x4_add(anchors, x4_load(&particles->offset[slot])), anchors);
        sv_probes *probes = &contact->probes[slot / LANES];
        probes->origin = x4_sub(probes->origin, shift);
    }
}
