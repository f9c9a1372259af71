/* The binned surface area heuristic of Wald, "On fast Construction of SAH-based Bounding Volume
 * Hierarchies" (2007), judged on a sample of each range. */
#include "geometry/bvh/bvh_split.h"

#include <math.h>

enum {
    BINS = 8,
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
    sv_bvh_box box;
    uint32_t count;
} bin;

/* Doubled, like every position in this file. */
static float centre(const sv_bvh_item *item, int axis) {
    return item->box.min[axis] + item->box.max[axis];
}

static sv_bvh_box bounds_of_centres(const sv_bvh_item *items, uint32_t count) {
    sv_bvh_box bounds = sv_bvh_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        float x = centre(&items[i], 0);
        float y = centre(&items[i], 1);
        float z = centre(&items[i], 2);
        sv_bvh_box_grow(&bounds, &(sv_bvh_box){{x, y, z}, {x, y, z}});
    }
    return bounds;
}

static float spread(const sv_bvh_box *box, int axis) {
    return box->max[axis] - box->min[axis];
}

static cut middle_cut(const sv_bvh_box *centres) {
    int axis = spread(centres, 1) > spread(centres, 0) ? 1 : 0;
    axis = spread(centres, 2) > spread(centres, axis) ? 2 : axis;
    return (cut){axis, (centres->min[axis] + centres->max[axis]) / 2, INFINITY};
}

/* Adds `other` to `sum`, and returns what the sum would cost as a child. */
static inline float accumulate(bin *sum, const bin *other) {
    sv_bvh_box_grow(&sum->box, &other->box);
    sum->count += other->count;
    float x = spread(&sum->box, 0);
    float y = spread(&sum->box, 1);
    float z = spread(&sum->box, 2);
    return (x * y + y * z + z * x) * (float)sum->count;
}

static void improve_cut(cut *best, const sv_bvh_item *items, uint32_t count,
                        const sv_bvh_box *centres, int axis) {
    const bin empty = {sv_bvh_box_empty(), 0};
    bin bins[BINS];
    for (int b = 0; b < BINS; b++) {
        bins[b] = empty;
    }
    float density = BINS / spread(centres, axis);
    for (uint32_t i = 0; i < count; i++) {
        int b = (int)((centre(&items[i], axis) - centres->min[axis]) * density);
        bin *home = &bins[b < BINS ? b : BINS - 1];
        sv_bvh_box_grow(&home->box, &items[i].box);
        home->count++;
    }
    float cost_from[BINS];
    bin above = empty;
    for (int b = BINS - 1; b > 0; b--) {
        cost_from[b] = accumulate(&above, &bins[b]);
    }
    bin below = empty;
    for (int b = 1; b < BINS; b++) {
        float cost = accumulate(&below, &bins[b - 1]) + cost_from[b];
        if (cost < best->cost) {
            *best = (cut){axis, centres->min[axis] + (float)b / density, cost};
        }
    }
}

static uint32_t take_samples(const sv_bvh_item *items, uint32_t count,
                             sv_bvh_item samples[MAX_SAMPLES]) {
    uint32_t wanted = MIN_SAMPLES + count / ITEMS_PER_SAMPLE;
    wanted = wanted < MAX_SAMPLES ? wanted : MAX_SAMPLES;
    for (uint32_t i = 0; i < wanted; i++) {
        samples[i] = items[sv_bvh_sample(i, count)];
    }
    return wanted;
}

static cut choose_cut(const sv_bvh_item *items, uint32_t count) {
    if (count <= SMALL_RANGE) {
        sv_bvh_box centres = bounds_of_centres(items, count);
        return middle_cut(&centres);
    }
    sv_bvh_item samples[MAX_SAMPLES];
    uint32_t sample_count = take_samples(items, count, samples);
    sv_bvh_box centres = bounds_of_centres(samples, sample_count);
    cut best = middle_cut(&centres);
    for (int axis = 0; axis < 3; axis++) {
        if (spread(&centres, axis) > LEAST_SPREAD) {
            improve_cut(&best, samples, sample_count, &centres, axis);
        }
    }
    return best;
}

static bool is_below(const sv_bvh_item *item, cut chosen) {
    return centre(item, chosen.axis) < chosen.position;
}

/* Lists up to `most` items on one side of the cut, and moves `next` past them. Listing first is
 * faster than swapping behind a branch that cannot be predicted. */
static inline uint32_t list_side(sv_bvh_item **next, const sv_bvh_item *end, cut chosen, bool below,
                                 sv_bvh_item **listed, uint32_t most) {
    uint32_t count = 0;
    sv_bvh_item *item = *next;
    for (; item < end && count < most; item++) {
        listed[count] = item;
        count += is_below(item, chosen) == below;
    }
    *next = item;
    return count;
}

uint32_t sv_bvh_split(sv_bvh_item *items, uint32_t count) {
    cut chosen = choose_cut(items, count);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        below += is_below(&items[i], chosen);
    }
    if (below == 0 || below == count) {
        return count / 2;
    }
    /* Each group holds as many strays as the other. */
    sv_bvh_item *low = items;
    sv_bvh_item *high = &items[below];
    while (low < &items[below]) {
        sv_bvh_item *rising[SWAPS_AT_ONCE];
        sv_bvh_item *falling[SWAPS_AT_ONCE];
        uint32_t swaps = list_side(&low, &items[below], chosen, false, rising, SWAPS_AT_ONCE);
        swaps = list_side(&high, &items[count], chosen, true, falling, swaps);
        for (uint32_t i = 0; i < swaps; i++) {
            sv_bvh_item item = *rising[i];
            *rising[i] = *falling[i];
            *falling[i] = item;
        }
    }
    return below;
}
