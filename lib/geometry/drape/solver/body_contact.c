/* A particle knows the nearest point of the body, and takes the surface there for a plane. It asks
 * again only when it has moved, so resting cloth costs next to nothing. It never leaves the empty
 * ball around the place where it asked, and thus stays on its side of the surface without knowing
 * which way that is wound. */
#include "geometry/drape/solver/body_contact.h"

#include "geometry/base/sets.h"

static const double REACH = 0.06;       /* of a search, in metres */
static const double ESCAPE_SPEED = 0.5; /* of a particle in the body, in metres a second */
static const double RANGE_SHARE = 0.6;  /* of its distance, that a particle moves before it asks */
static const double LEAST_RANGE = 2e-4;

/* A tall panel may pass through this share of an arm's height, from the fingertips. */
static const double PASSABLE_ARM = 0.9;

/* An arm starts at the armpit, so a short sleeve may be a little nearer to the trunk's shoulder. */
static const double ARM_ADVANTAGE = 1.4;

static void ask(sv_probe *probe, sv_vec3 point, const sv_body *body, bool may_be_inside) {
    bool is_inside = may_be_inside && sv_body_holds(body, point) &&
                     !(probe->passes_arms && sv_body_arm_is_nearest(body, point));
    double reach = is_inside ? INFINITY : REACH;
    sv_nearest nearest = is_inside ? sv_body_find_exit(body, point, !probe->passes_arms)
                                   : sv_body_find_nearest(body, point, reach, !probe->passes_arms);
    double distance = sqrt(nearest.squared_distance);
    double side = is_inside ? -1 : 1;
    sv_vec3 away = direction_of(vec3_sub(point, nearest.point));
    double range = is_inside ? BODY_GAP / 2 : RANGE_SHARE * distance;
    range = larger(range, LEAST_RANGE);
    probe->origin = point;
    probe->normal = vec3_scale(away, nearest.squared_distance < reach * reach ? side : 0);
    probe->distance = side * distance;
    probe->squared_range = range * range;
}

void sv_probes_start(sv_probe *probes, const sv_sheet *sheet, const sv_body *body) {
    for (uint32_t v = 0; v < sheet->count; v++) {
        if (sheet->traits[v].weight > 0) {
            ask(&probes[v], sheet->position[v], body, true);
        } else {
            probes[v] = (sv_probe){.distance = REACH, .squared_range = INFINITY};
        }
    }
}

/* Coulomb's law on displacements: friction undoes as much sliding as the push allows. */
static sv_vec3 push_out(sv_vec3 point, sv_vec3 previous, sv_vec3 normal, double push,
                        double friction) {
    sv_vec3 slide = rejection_of(vec3_sub(point, previous), normal);
    double undone = smaller(friction * push / (length_of(slide) + 1e-30), 1);
    return moved(moved(point, normal, push), slide, -undone);
}

static void follow(sv_probe *probe, sv_vec3 *point, const sv_body *body) {
    sv_vec3 offset = vec3_sub(*point, probe->origin);
    if (vec3_dot(offset, offset) <= probe->squared_range) {
        return;
    }
    /* Well beyond the range, or every particle that came to its end would be jerked back. */
    double free_radius = larger(0.9 * probe->distance, probe->distance - BODY_GAP / 4);
    free_radius = larger(free_radius, 2 * LEAST_RANGE);
    if (probe->distance > 0 && length_of(offset) > free_radius) {
        *point = moved(probe->origin, direction_of(offset), free_radius);
    }
    ask(probe, *point, body, probe->distance < free_radius);
}

void sv_body_contact_resolve(sv_probe *probes, sv_sheet *sheet, const sv_body *body, double grip) {
    double escape = ESCAPE_SPEED * sheet->time_step;
    for (uint32_t v = 0; v < sheet->count; v++) {
        sv_probe *probe = &probes[v];
        sv_vec3 *point = &sheet->position[v];
        double height = probe_height(probe, *point);
        if (height < BODY_GAP) {
            /* A particle that was too deep already comes out gently, and without friction. */
            double sunk = vec3_dot(probe->normal, vec3_sub(sheet->previous[v], *point));
            double push = smaller(BODY_GAP - height, larger(sunk + escape, 0));
            double friction =
                probe->distance > 0 && !probe->is_tangled ? grip * sheet->traits[v].friction : 0;
            *point = push_out(*point, sheet->previous[v], probe->normal, push, friction);
        }
        follow(probe, point, body);
    }
}

/* Skirts */

typedef struct patch {
    sv_vec3 sum; /* of its points */
    uint32_t count;
    bool reaches_armpits;
    bool is_on_arm;
} patch;

static void add_to_patch(patch *patch, sv_vec3 point) {
    patch->sum = vec3_add(patch->sum, point);
    patch->count++;
}

static void locate_patches(patch *patches, uint32_t count, const sv_body *body) {
    for (patch *patch = patches; patch < patches + count; patch++) {
        if (patch->count > 0) {
            sv_vec3 centre = vec3_divide(patch->sum, patch->count);
            sv_nearest nearest = sv_body_find_nearest(body, centre, INFINITY, false);
            nearest.squared_distance *= ARM_ADVANTAGE * ARM_ADVANTAGE;
            patch->is_on_arm = sv_box_tree_find_nearest(&body->arms, centre, &nearest);
        }
    }
}

/* Marks the low points, leaving out sleeves: panels beside an arm that reach up to the shoulder. */
static void mark_low_points(sv_probe *probes, const sv_cut_panels *cut, const sv_body *body,
                            sv_vec3 up, patch *panels) {
    for (uint32_t v = 0; v < cut->point_count; v++) {
        patch *panel = &panels[cut->panels[v]];
        add_to_patch(panel, cut->points[v]);
        panel->reaches_armpits |= vec3_dot(cut->points[v], up) > body->armpits;
    }
    locate_patches(panels, cut->panel_count, body);
    double limit = body->fingertips + PASSABLE_ARM * (body->armpits - body->fingertips);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        const patch *panel = &panels[cut->panels[v]];
        bool is_sleeve = panel->reaches_armpits && panel->is_on_arm;
        probes[v].is_sleeve = is_sleeve;
        probes[v].passes_arms =
            !panel->reaches_armpits || (!is_sleeve && vec3_dot(cut->points[v], up) < limit);
    }
}

/* Once sewn, the low points form rings. A cuff's ring is centred on an arm, and a skirt's is not.
 */
static void unmark_cuffs(sv_probe *probes, const sv_cut_panels *cut, const sv_body *body,
                         uint32_t *parents, patch *rings) {
    for (uint32_t v = 0; v < cut->welded_count; v++) {
        parents[v] = v;
    }
    for (uint32_t i = 0; i < 3 * cut->triangle_count; i++) {
        uint32_t a = cut->triangles[i / 3].v[i % 3];
        uint32_t b = cut->triangles[i / 3].v[(i + 1) % 3];
        if (probes[a].passes_arms && probes[b].passes_arms) {
            sets_join(parents, cut->numbers[a], cut->numbers[b]);
        }
    }
    sets_flatten(parents, cut->welded_count);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        if (probes[v].passes_arms) {
            add_to_patch(&rings[parents[cut->numbers[v]]], cut->points[v]);
        }
    }
    locate_patches(rings, cut->welded_count, body);
    for (uint32_t v = 0; v < cut->point_count; v++) {
        probes[v].passes_arms &= !rings[parents[cut->numbers[v]]].is_on_arm;
    }
}

bool sv_probes_exempt_skirts(sv_probe *probes, const sv_cut_panels *cut, const sv_body *body,
                             sv_vec3 up) {
    if (body->arms.triangle_count == 0) {
        return true;
    }
    sv_pool scratch = {0};
    patch *panels = pool_take(&scratch, cut->panel_count, sizeof *panels);
    patch *rings = pool_take(&scratch, cut->welded_count, sizeof *rings);
    uint32_t *parents = pool_take(&scratch, cut->welded_count, sizeof *parents);
    bool has_memory = !scratch.has_failed;
    if (has_memory) {
        mark_low_points(probes, cut, body, up, panels);
        unmark_cuffs(probes, cut, body, parents, rings);
    }
    pool_free(&scratch);
    return has_memory;
}
