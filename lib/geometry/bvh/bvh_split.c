/* A range is cut by the binned surface area heuristic of Wald, "On fast Construction of SAH-based
 * Bounding Volume Hierarchies" (2007), judged on all its triangles or on a sample. */
#include "geometry/bvh/bvh_split.h"

#include "geometry/bvh/bvh.h"

#include <math.h>

enum {
    SAMPLE_BINS = 8,
    THOROUGH_BINS = 16,
    SMALL_RANGE = 32, /* cut at its middle: the heuristic would cost more than it gains */
    MIN_SAMPLES = 16,
    MAX_SAMPLES = 256,
    ITEMS_PER_SAMPLE = 16,
    SWAPS_AT_ONCE = 64,
};

/* Centres closer than this are one to every ray, and dividing by their spread could overflow. */
static const float LEAST_SPREAD = 0x1p-60F;

typedef struct cut {
    int axis;
    float position;
    float cost;
} cut;

typedef struct bin {
    bvh_box box;
    uint32_t count;
} bin;

/* Doubled, like the position of a cut. */
static float centre(const bvh_item *item, int axis) {
    return item->box.min[axis] + item->box.max[axis];
}

static bvh_box bounds_of_centres(const bvh_item *items, uint32_t count) {
    bvh_box bounds = bvh_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        float x = centre(&items[i], 0);
        float y = centre(&items[i], 1);
        float z = centre(&items[i], 2);
        bvh_box_grow(&bounds, &(bvh_box){{x, y, z}, {x, y, z}});
    }
    return bounds;
}

static float spread(const bvh_box *box, int axis) {
    return box->max[axis] - box->min[axis];
}

static cut middle_cut(const bvh_box *centres) {
    int axis = spread(centres, 1) > spread(centres, 0) ? 1 : 0;
    axis = spread(centres, 2) > spread(centres, axis) ? 2 : axis;
    return (cut){axis, (centres->min[axis] + centres->max[axis]) / 2, INFINITY};
}

/* Adds `other` to `sum`, and returns what the sum would cost as a child. */
static inline float accumulate(bin *sum, const bin *other) {
    bvh_box_grow(&sum->box, &other->box);
    sum->count += other->count;
    float x = spread(&sum->box, 0);
    float y = spread(&sum->box, 1);
    float z = spread(&sum->box, 2);
    return (x * y + y * z + z * x) * (float)sum->count;
}

static inline void improve_cut(cut *best, const bvh_item *items, uint32_t count,
                               const bvh_box *centres, int axis, int bin_count) {
    const bin empty = {bvh_box_empty(), 0};
    bin bins[THOROUGH_BINS];
    for (int b = 0; b < bin_count; b++) {
        bins[b] = empty;
    }
    float density = (float)bin_count / spread(centres, axis);
    for (uint32_t i = 0; i < count; i++) {
        int b = (int)((centre(&items[i], axis) - centres->min[axis]) * density);
        bin *home = &bins[b < bin_count ? b : bin_count - 1];
        bvh_box_grow(&home->box, &items[i].box);
        home->count++;
    }
    float cost_from[THOROUGH_BINS];
    bin above = empty;
    for (int b = bin_count - 1; b > 0; b--) {
        cost_from[b] = accumulate(&above, &bins[b]);
    }
    bin below = empty;
    for (int b = 1; b < bin_count; b++) {
        float cost = accumulate(&below, &bins[b - 1]) + cost_from[b];
        if (cost < best->cost) {
            *best = (cut){axis, centres->min[axis] + (float)b / density, cost};
        }
    }
}

static inline cut cheapest_cut(const bvh_item *items, uint32_t count, int bin_count) {
    bvh_box centres = bounds_of_centres(items, count);
    cut best = middle_cut(&centres);
    for (int axis = 0; axis < 3; axis++) {
        if (spread(&centres, axis) > LEAST_SPREAD) {
            improve_cut(&best, items, count, &centres, axis, bin_count);
        }
    }
    return best;
}

static uint32_t take_samples(const bvh_item *items, uint32_t count, bvh_item samples[MAX_SAMPLES]) {
    uint32_t wanted = MIN_SAMPLES + count / ITEMS_PER_SAMPLE;
    wanted = wanted < MAX_SAMPLES ? wanted : MAX_SAMPLES;
    for (uint32_t i = 0; i < wanted; i++) {
        samples[i] = items[bvh_sample(i, count)];
    }
    return wanted;
}

static cut quick_cut(const bvh_item *items, uint32_t count) {
    if (count <= SMALL_RANGE) {
        bvh_box centres = bounds_of_centres(items, count);
        return middle_cut(&centres);
    }
    bvh_item samples[MAX_SAMPLES];
    return cheapest_cut(samples, take_samples(items, count, samples), SAMPLE_BINS);
}

static bool is_below(const bvh_item *item, cut chosen) {
    return centre(item, chosen.axis) < chosen.position;
}

/* Lists up to `most` items on one side of the cut, and moves `next` past them. Listing first is
 * faster than swapping behind a branch that cannot be predicted. */
static inline uint32_t list_side(bvh_item **next, const bvh_item *end, cut chosen, bool below,
                                 bvh_item **listed, uint32_t most) {
    uint32_t count = 0;
    bvh_item *item = *next;
    for (; item < end && count < most; item++) {
        listed[count] = item;
        count += is_below(item, chosen) == below;
    }
    *next = item;
    return count;
}

/* Flattened, so that each number of bins is a constant. */
__attribute__((flatten)) uint32_t sv_bvh_split_range(bvh_item *items, uint32_t count,
                                                     bool is_thorough) {
    cut chosen = is_thorough ? cheapest_cut(items, count, THOROUGH_BINS) : quick_cut(items, count);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        below += is_below(&items[i], chosen);
    }
    if (below == 0 || below == count) {
        return count / 2;
    }
    /* Each group holds as many strays as the other. */
    bvh_item *low = items;
    bvh_item *high = &items[below];
    while (low < &items[below]) {
        bvh_item *rising[SWAPS_AT_ONCE];
        bvh_item *falling[SWAPS_AT_ONCE];
        uint32_t swaps = list_side(&low, &items[below], chosen, false, rising, SWAPS_AT_ONCE);
        swaps = list_side(&high, &items[count], chosen, true, falling, swaps);
        for (uint32_t i = 0; i < swaps; i++) {
            bvh_item item = *rising[i];
            *rising[i] = *falling[i];
            *falling[i] = item;
        }
    }
    return below;
}

/* Finding islands. */

enum {
    ISLAND_ATTEMPTS = 4,
    /* An island takes at least one in so many of its range's triangles. */
    ISLAND_SHARE = 4,
};

/* An island reaches this share of its distance from the centre, which is 64 margins... */
static const float ISLAND_REACH = 64 * SV_BVH_MARGIN;

/* ...and at least so many tree lengths, which keeps the areas of all other boxes from underflow. */
static const float LEAST_ISLAND_REACH = 0x1p-30F;

static bvh_box island_around(const bvh_item *item) {
    const float *point = item->box.min;
    double distance = sv_largest_component((sv_vec3){point[0], point[1], point[2]});
    float reach = (float)distance * ISLAND_REACH + LEAST_ISLAND_REACH;
    return (bvh_box){{point[0] - reach, point[1] - reach, point[2] - reach},
                     {point[0] + reach, point[1] + reach, point[2] + reach}};
}

static bool lies_within(const bvh_item *item, const bvh_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        if (item->box.min[axis] < box->min[axis] || item->box.max[axis] > box->max[axis]) {
            return false;
        }
    }
    return true;
}

static uint32_t move_to_front(bvh_item *items, uint32_t count, const bvh_box *box) {
    uint32_t moved = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (lies_within(&items[i], box)) {
            bvh_item item = items[i];
            items[i] = items[moved];
            items[moved++] = item;
        }
    }
    return moved;
}

/* Two samples that lie very close together are the sign of an island. */
uint32_t sv_bvh_split_off_island(bvh_item *items, uint32_t count) {
    for (uint32_t i = 0; count > SMALL_RANGE && i < ISLAND_ATTEMPTS; i++) {
        bvh_box island = island_around(&items[bvh_sample(2 * i, count)]);
        if (lies_within(&items[bvh_sample(2 * i + 1, count)], &island)) {
            uint32_t moved = move_to_front(items, count, &island);
            if (moved > SV_BVH_LEAF_SIZE && moved >= count / ISLAND_SHARE) {
                return moved;
            }
        }
    }
    return 0;
}
