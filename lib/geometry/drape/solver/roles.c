#include "geometry/drape/solver/roles.h"

#include "geometry/base/sets.h"

/* A tall panel may pass through this share of an arm's height, from the fingertips. */
static const double PASSABLE_ARM = 0.9;

/* An arm starts at the armpit, so a short sleeve may be a little nearer to the trunk's shoulder. */
static const double ARM_ADVANTAGE = 1.4;

typedef struct region {
    sv_vec3 sum; /* of its points */
    uint32_t count;
    bool reaches_armpits;
    bool is_on_arm;
} region;

static void add_to_region(region *region, sv_vec3 point) {
    region->sum = vec3_add(region->sum, point);
    region->count++;
}

static void locate_regions(region *regions, uint32_t count, const sv_body *body) {
    for (region *region = regions; region < regions + count; region++) {
        if (region->count > 0) {
            sv_vec3 centre = vec3_divide(region->sum, region->count);
            sv_nearest nearest = sv_body_find_nearest(body, centre, INFINITY, false);
            nearest.squared_distance *= ARM_ADVANTAGE * ARM_ADVANTAGE;
            region->is_on_arm = sv_box_tree_find_nearest(&body->arms, centre, &nearest);
        }
    }
}

/* Marks the low points, leaving out sleeves: panels beside an arm that reach up to the shoulder. */
static void mark_low_points(sv_role *roles, const sv_cut_panels *cut, const sv_body *body,
                            sv_vec3 up, region *panels) {
    for (uint32_t v = 0; v < cut->point_count; v++) {
        region *panel = &panels[cut->panels[v]];
        add_to_region(panel, cut->starts[v]);
        panel->reaches_armpits |= vec3_dot(cut->starts[v], up) > body->armpits;
    }
    locate_regions(panels, cut->panel_count, body);
    double limit = body->fingertips + PASSABLE_ARM * (body->armpits - body->fingertips);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        const region *panel = &panels[cut->panels[v]];
        bool is_sleeve = panel->reaches_armpits && panel->is_on_arm;
        roles[v].is_sleeve = is_sleeve;
        roles[v].passes_arms =
            !panel->reaches_armpits || (!is_sleeve && vec3_dot(cut->starts[v], up) < limit);
    }
}

/* Once sewn, the low points form rings. A cuff's is centred on an arm, and a skirt's is not. */
static void unmark_cuffs(sv_role *roles, const sv_cut_panels *cut, const sv_body *body,
                         uint32_t *parents, region *rings) {
    for (uint32_t v = 0; v < cut->welded_count; v++) {
        parents[v] = v;
    }
    for (uint32_t i = 0; i < 3 * cut->triangle_count; i++) {
        uint32_t a = cut->triangles[i / 3].v[i % 3];
        uint32_t b = cut->triangles[i / 3].v[(i + 1) % 3];
        if (roles[a].passes_arms && roles[b].passes_arms) {
            sets_join(parents, cut->numbers[a], cut->numbers[b]);
        }
    }
    sets_flatten(parents, cut->welded_count);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        if (roles[v].passes_arms) {
            add_to_region(&rings[parents[cut->numbers[v]]], cut->starts[v]);
        }
    }
    locate_regions(rings, cut->welded_count, body);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        roles[v].passes_arms &= !rings[parents[cut->numbers[v]]].is_on_arm;
    }
}

bool sv_roles_assign(sv_role *roles, const sv_cut_panels *cut, const sv_body *body, sv_vec3 up) {
    if (body->arms.triangle_count == 0) {
        return true;
    }
    sv_pool scratch = {0};
    region *panels = pool_take(&scratch, cut->panel_count, sizeof *panels);
    region *rings = pool_take(&scratch, cut->welded_count, sizeof *rings);
    uint32_t *parents = pool_take(&scratch, cut->welded_count, sizeof *parents);
    bool has_memory = !scratch.has_failed;
    if (has_memory) {
        mark_low_points(roles, cut, body, up, panels);
        unmark_cuffs(roles, cut, body, parents, rings);
    }
    pool_free(&scratch);
    return has_memory;
}
