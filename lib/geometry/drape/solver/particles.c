#include "geometry/drape/solver/particles.h"

#include "geometry/drape/base/bisect.h"

enum {
    /* Below this, a second patch would cost more in waiting than it saves. */
    FEWEST_TO_DIVIDE = 400,
    MOST_IN_PATCH = 6000,
    /* After each patch, so that one core's reading ahead does not take lines that another writes.
     */
    UNUSED_SLOTS = 256,
};

/* Heights count for this much when patches are cut. An upright cut parts a garment's left from its
 * right, which have about the same contacts to resolve. */
static const double HEIGHT_SCALE = 0.3;

static uint32_t count_patches(uint32_t particles) {
    uint32_t count = particles < FEWEST_TO_DIVIDE ? 1 : 2;
    while (count < MOST_PATCHES && particles > count * MOST_IN_PATCH) {
        count *= 2;
    }
    return count;
}

static void divide(sv_numbered_point *points, uint32_t count, uint32_t first_patch,
                   uint32_t patch_count, uint8_t *patches) {
    if (patch_count == 1) {
        for (uint32_t i = 0; i < count; i++) {
            patches[points[i].number] = (uint8_t)first_patch;
        }
        return;
    }
    uint32_t low = count / 2;
    sv_bisect(points, count, low);
    divide(points, low, first_patch, patch_count / 2, patches);
    divide(points + low, count - low, first_patch + patch_count / 2, patch_count / 2, patches);
}

static bool assign_patches(sv_particles *particles, const sv_sheet *sheet, sv_vec3 up) {
    uint32_t count = sheet->cut->welded_count;
    sv_pool scratch = {0};
    sv_numbered_point *points = pool_take(&scratch, count, sizeof *points);
    uint8_t *patches = pool_take(&scratch, count, sizeof *patches);
    bool has_memory = !scratch.has_failed;
    if (has_memory) {
        for (uint32_t v = 0; v < sheet->count; v++) {
            sv_vec3 at = sheet->position[v];
            uint32_t vertex = welded_vertex_of(sheet, v);
            points[vertex] =
                numbered_point(moved(at, up, (HEIGHT_SCALE - 1) * vec3_dot(at, up)), vertex);
        }
        particles->patch_count = count_patches(count);
        divide(points, count, 0, particles->patch_count, patches);
        for (uint32_t v = 0; v < sheet->count; v++) {
            particles->patches[v] = patches[welded_vertex_of(sheet, v)];
        }
    }
    pool_free(&scratch);
    return has_memory;
}

/* The particles of the border's springs come first in each patch. They go from one core's cache to
 * another's at every step, and should fill as few lines as they can. */
static void assign_slots(sv_particles *particles, const sv_sheet *sheet) {
    uint32_t next[MOST_PATCHES] = {0};
    for (uint32_t v = 0; v < sheet->count; v++) {
        next[particles->patches[v]]++;
        particles->slots[v] = SV_NONE;
    }
    for (uint32_t patch = 0; patch < particles->patch_count; patch++) {
        particles->patch_starts[patch] = particles->slot_count;
        particles->patch_ends[patch] = particles->slot_count + LANES * packs_for(next[patch] + 1);
        particles->slot_count = particles->patch_ends[patch] + UNUSED_SLOTS;
        next[patch] = particles->patch_starts[patch];
    }
    for (uint32_t i = 0; i < 2 * sheet->spring_count; i++) {
        const uint32_t *ends = sheet->springs[i / 2].v;
        uint32_t v = ends[i % 2];
        if (particles->slots[v] == SV_NONE &&
            owner_of(particles, ends, 2) == particles->patch_count) {
            particles->slots[v] = next[particles->patches[v]]++;
        }
    }
    for (uint32_t v = 0; v < sheet->count; v++) {
        if (particles->slots[v] == SV_NONE) {
            particles->slots[v] = next[particles->patches[v]]++;
        }
    }
}

bool sv_particles_start(sv_particles *particles, const sv_sheet *sheet, sv_vec3 up, sv_pool *pool) {
    *particles = (sv_particles){0};
    particles->patches = pool_take(pool, sheet->count, sizeof *particles->patches);
    particles->slots = pool_take(pool, sheet->count, sizeof *particles->slots);
    if (pool->has_failed || !assign_patches(particles, sheet, up)) {
        return false;
    }
    assign_slots(particles, sheet);
    uint32_t slot_count = particles->slot_count;
    particles->numbers = pool_take(pool, slot_count, sizeof *particles->numbers);
    particles->anchor = pool_take(pool, slot_count, sizeof *particles->anchor);
    particles->offset = pool_take(pool, slot_count, sizeof *particles->offset);
    particles->previous = pool_take(pool, slot_count, sizeof *particles->previous);
    if (pool->has_failed) {
        return false;
    }
    memset(particles->numbers, 0xFF, slot_count * sizeof *particles->numbers);
    for (uint32_t v = 0; v < sheet->count; v++) {
        uint32_t slot = particles->slots[v];
        particles->numbers[slot] = v;
        particles->anchor[slot] = single_of(sheet->position[v]);
        particles->offset[slot] =
            single_of(vec3_sub(sheet->position[v], double_of(particles->anchor[slot])));
    }
    return true;
}

double sv_particles_reanchor(const sv_particles *particles, uint32_t patch, sv_sheet *sheet) {
    double furthest = 0;
    for (uint32_t slot = particles->patch_starts[patch]; particles->numbers[slot] != SV_NONE;
         slot++) {
        sv_lanes anchor = particles->anchor[slot] + particles->offset[slot];
        sv_lanes shift = anchor - particles->anchor[slot];
        particles->anchor[slot] = anchor;
        particles->offset[slot] -= shift;
        particles->previous[slot] -= shift;
        sheet->position[particles->numbers[slot]] = position_in_slot(particles, slot);
        furthest = larger(furthest, single_dot(shift, shift));
    }
    return sqrt(furthest);
}
