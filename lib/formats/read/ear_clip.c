/* Ear clipping (Meisters, "Polygons Have Ears", 1975), for outlines that may touch themselves.
 * A clip changes only its neighbours' standing, so only they are tried again; and as in Held's
 * FIST (2001), the rules relax when no ear is left, so that any outline comes to an end. */
#include "formats/read/outline.h"

#include <stdlib.h>

enum {
    BLOCK_SIZE = 64, /* consecutive corners that share a box */
    BLOCKS_PER_REGION = 16,
    REGION_SIZE = BLOCKS_PER_REGION * BLOCK_SIZE,
    ROUNDS_PER_RULE = 8,
    STEPS_PER_CONTACT = 4,
};

typedef enum clip_rule {
    CLIP_EARS,
    CLIP_STRAIGHT_TOO,
    CLIP_CONVEX, /* from here on the outline crosses itself, and has no exact cover */
    CLIP_ANY,
} clip_rule;

typedef struct corner {
    uint32_t previous, next;
    bool clipped;
    bool queued;
    bool postponed; /* a neighbour has just gone; waiting a lap keeps triangles small */
} corner;

typedef struct box {
    sv_vec2 min, max;
} box;

typedef struct clipper {
    const sv_outline *outline;
    corner *corners;
    box *blocks;
    box *regions;    /* of consecutive blocks */
    uint32_t *queue; /* a ring of corners to try */
    uint32_t queue_start, queue_size;
    uint32_t remaining;
    sv_triangle *next_triangle;
    uint64_t steps;
} clipper;

typedef enum contact {
    CONTACT_NONE,
    CONTACT_TOUCHES,
    CONTACT_ENTERS,
} contact;

static box box_with(box bounds, sv_vec2 point) {
    bounds.min.x = point.x < bounds.min.x ? point.x : bounds.min.x;
    bounds.min.y = point.y < bounds.min.y ? point.y : bounds.min.y;
    bounds.max.x = point.x > bounds.max.x ? point.x : bounds.max.x;
    bounds.max.y = point.y > bounds.max.y ? point.y : bounds.max.y;
    return bounds;
}

static box box_around(const sv_vec2 *points, uint32_t count, double margin) {
    box bounds = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        bounds = box_with(bounds, points[i]);
    }
    return (box){{bounds.min.x - margin, bounds.min.y - margin},
                 {bounds.max.x + margin, bounds.max.y + margin}};
}

static bool boxes_meet(box a, box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

static uint32_t block_end(const sv_outline *outline, uint32_t first) {
    return outline->count - first < BLOCK_SIZE ? outline->count : first + BLOCK_SIZE;
}

/* Whether an edge leads into the ear from a point on the sides whose `sides` are 0. */
static bool leads_inside(const sv_outline *outline, const sv_vec2 ear[3], const int sides[3],
                         uint32_t target) {
    for (int i = 0; i < 3; i++) {
        if (sides[i] == 0 &&
            outline_side(outline, ear[i], ear[(i + 1) % 3], outline->points[target]) <= 0) {
            return false;
        }
    }
    return true;
}

static contact corner_contact(const clipper *clip, const sv_vec2 ear[3], uint32_t index) {
    const sv_outline *outline = clip->outline;
    int sides[3];
    for (int i = 2; i >= 0; i--) {
        sides[i] = outline_side(outline, ear[i], ear[(i + 1) % 3], outline->points[index]);
        if (sides[i] < 0) {
            return CONTACT_NONE;
        }
    }
    bool inside_or_on_cut = sides[0] > 0 && sides[1] > 0;
    if (inside_or_on_cut || leads_inside(outline, ear, sides, clip->corners[index].previous) ||
        leads_inside(outline, ear, sides, clip->corners[index].next)) {
        return CONTACT_ENTERS;
    }
    return CONTACT_TOUCHES;
}

/* How the rest of the outline meets the triangle at `tip`. */
static contact outline_contact(clipper *clip, uint32_t tip, const sv_vec2 ear[3]) {
    const sv_outline *outline = clip->outline;
    box bounds = box_around(ear, 3, 2 * outline->noise);
    contact closest = CONTACT_NONE;
    for (uint32_t first = 0; first < outline->count; first += BLOCK_SIZE) {
        clip->steps++;
        if (first % REGION_SIZE == 0 && !boxes_meet(bounds, clip->regions[first / REGION_SIZE])) {
            first += REGION_SIZE - BLOCK_SIZE;
            continue;
        }
        if (!boxes_meet(bounds, clip->blocks[first / BLOCK_SIZE])) {
            continue;
        }
        clip->steps += block_end(outline, first) - first;
        for (uint32_t i = first, end = block_end(outline, first); i < end; i++) {
            const corner *other = &clip->corners[i];
            sv_vec2 point = outline->points[i];
            if (other->clipped || !boxes_meet(bounds, (box){point, point}) || i == tip ||
                other->next == tip || other->previous == tip) {
                continue;
            }
            clip->steps += STEPS_PER_CONTACT;
            contact found = corner_contact(clip, ear, i);
            if (found == CONTACT_ENTERS) {
                return found;
            }
            closest = found > closest ? found : closest;
        }
    }
    return closest;
}

/* Whether the outline winds round the ear. Where it runs twice along the same edges, only this
 * tells a slit through cloth from a thread across a gap. */
static bool encloses(clipper *clip, uint32_t start, const sv_vec2 ear[3]) {
    sv_vec2 centre = {(ear[0].x + ear[1].x + ear[2].x) / 3, (ear[0].y + ear[1].y + ear[2].y) / 3};
    clip->steps += clip->remaining;
    int winding = 0;
    uint32_t at = start;
    do {
        sv_vec2 from = clip->outline->points[at];
        at = clip->corners[at].next;
        sv_vec2 to = clip->outline->points[at];
        if ((from.y <= centre.y) != (to.y <= centre.y)) {
            int direction = to.y > from.y ? 1 : -1;
            winding += outline_side(clip->outline, from, to, centre) == direction ? direction : 0;
        }
    } while (at != start);
    return winding > 0;
}

static bool may_clip(clipper *clip, uint32_t tip, clip_rule rule) {
    const sv_vec2 *points = clip->outline->points;
    sv_vec2 ear[3] = {points[clip->corners[tip].previous], points[tip],
                      points[clip->corners[tip].next]};
    int turn = outline_side(clip->outline, ear[0], ear[1], ear[2]);
    if (turn < 0) {
        return rule == CLIP_ANY;
    }
    if (turn == 0) {
        /* A repeated corner or a spike has to become a flat triangle; a straight corner need not.
         */
        double onward = (ear[1].x - ear[0].x) * (ear[2].x - ear[1].x) +
                        (ear[1].y - ear[0].y) * (ear[2].y - ear[1].y);
        return onward <= 0 || rule >= CLIP_STRAIGHT_TOO;
    }
    if (rule >= CLIP_CONVEX) {
        return true;
    }
    contact found = outline_contact(clip, tip, ear);
    return found == CONTACT_NONE || (found == CONTACT_TOUCHES && encloses(clip, tip, ear));
}

static void enqueue(clipper *clip, uint32_t index) {
    corner *waiting = &clip->corners[index];
    waiting->postponed = waiting->queued;
    if (!waiting->queued) {
        waiting->queued = true;
        clip->queue[(clip->queue_start + clip->queue_size++) % clip->outline->count] = index;
    }
}

static uint32_t dequeue(clipper *clip) {
    uint32_t index = clip->queue[clip->queue_start];
    clip->queue_start = (clip->queue_start + 1) % clip->outline->count;
    clip->queue_size--;
    clip->corners[index].queued = false;
    return index;
}

static void clip_corner(clipper *clip, uint32_t tip) {
    uint32_t previous = clip->corners[tip].previous;
    uint32_t next = clip->corners[tip].next;
    *clip->next_triangle++ = (sv_triangle){{previous, tip, next}};
    clip->corners[tip].clipped = true;
    clip->corners[previous].next = next;
    clip->corners[next].previous = previous;
    clip->remaining--;
    enqueue(clip, previous);
    enqueue(clip, next);
}

/* Tries every corner, and then those that clips have changed. False when none could go. */
static bool clip_round(clipper *clip, clip_rule rule) {
    uint32_t before = clip->remaining;
    for (uint32_t i = 0; i < clip->outline->count; i++) {
        if (!clip->corners[i].clipped) {
            enqueue(clip, i);
        }
    }
    while (clip->queue_size > 0 && clip->remaining > 2) {
        uint32_t tip = dequeue(clip);
        if (clip->corners[tip].postponed) {
            enqueue(clip, tip);
        } else if (clip->remaining == 3 || may_clip(clip, tip, rule)) {
            clip_corner(clip, tip);
        }
    }
    return clip->remaining < before;
}

static void clip_all(clipper *clip) {
    const sv_outline *outline = clip->outline;
    uint32_t count = outline->count;
    for (uint32_t i = 0; i < count; i++) {
        clip->corners[i] = (corner){.previous = (i + count - 1) % count, .next = (i + 1) % count};
    }
    for (uint32_t first = 0; first < count; first += BLOCK_SIZE) {
        clip->blocks[first / BLOCK_SIZE] =
            box_around(outline->points + first, block_end(outline, first) - first, 0);
    }
    for (uint32_t first = 0; first < count; first += REGION_SIZE) {
        uint32_t size = count - first < REGION_SIZE ? count - first : REGION_SIZE;
        clip->regions[first / REGION_SIZE] = box_around(outline->points + first, size, 0);
    }
    for (clip_rule rule = CLIP_EARS; rule <= CLIP_ANY; rule++) {
        for (int round = 0; round < ROUNDS_PER_RULE && clip->remaining > 2; round++) {
            if (!clip_round(clip, rule)) {
                break;
            }
        }
    }
}

bool sv_clip_ears(const sv_outline *outline, sv_triangle *triangles, uint64_t *steps) {
    clipper clip = {
        .outline = outline,
        .corners = calloc(outline->count, sizeof(corner)),
        .blocks = calloc(outline->count / BLOCK_SIZE + 1, sizeof(box)),
        .regions = calloc(outline->count / REGION_SIZE + 1, sizeof(box)),
        .queue = calloc(outline->count, sizeof(uint32_t)),
        .remaining = outline->count,
        .next_triangle = triangles,
    };
    bool allocated =
        clip.corners != NULL && clip.blocks != NULL && clip.regions != NULL && clip.queue != NULL;
    if (allocated) {
        clip_all(&clip);
    }
    free(clip.corners);
    free(clip.blocks);
    free(clip.regions);
    free(clip.queue);
    *steps += clip.steps;
    return allocated;
}
