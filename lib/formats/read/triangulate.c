/* A polygon is laid flat along its mean normal (Newell's). If the fan from its first corner covers
 * it, that is the answer. Otherwise its ears are clipped (Meisters, "Polygons Have Ears", 1975), in
 * a way that allows an outline to touch itself. A clip affects only its two neighbours, so only
 * they are tried again. As in Held's FIST (2001), the rules relax when no ear is left, so that any
 * outline comes to an end. */
#include "formats/read/triangulate.h"

#include "geometry/base/scalar.h"
#include "geometry/base/vector.h"

#include <selvage/mesh.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct flat_outline {
    const sv_vec2 *points; /* counter-clockwise, about 1 across */
    uint32_t count;
    double noise; /* how far rounding may have moved a point */
} flat_outline;

/* 1 when `c` is left of the line from `a` to `b`, -1 when right, 0 when on it but for rounding. */
static inline int outline_side(const flat_outline *outline, sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    sv_vec2 u = {b.x - a.x, b.y - a.y};
    sv_vec2 v = {c.x - a.x, c.y - a.y};
    double area = u.x * v.y - u.y * v.x;
    double error_bound = outline->noise * (fabs(u.x) + fabs(u.y) + fabs(v.x) + fabs(v.y));
    return (area > error_bound) - (area < -error_bound);
}

/* Ear clipping. */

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
    const flat_outline *outline;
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

static box bounds_with(box bounds, sv_vec2 point) {
    bounds.min.x = point.x < bounds.min.x ? point.x : bounds.min.x;
    bounds.min.y = point.y < bounds.min.y ? point.y : bounds.min.y;
    bounds.max.x = point.x > bounds.max.x ? point.x : bounds.max.x;
    bounds.max.y = point.y > bounds.max.y ? point.y : bounds.max.y;
    return bounds;
}

static box bounds_of(const sv_vec2 *points, uint32_t count, double margin) {
    box bounds = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        bounds = bounds_with(bounds, points[i]);
    }
    return (box){{bounds.min.x - margin, bounds.min.y - margin},
                 {bounds.max.x + margin, bounds.max.y + margin}};
}

static bool boxes_meet(box a, box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

static uint32_t block_end(const flat_outline *outline, uint32_t first) {
    return outline->count - first < BLOCK_SIZE ? outline->count : first + BLOCK_SIZE;
}

/* Whether an edge leads into the ear from a point on the sides whose `sides` are 0. */
static bool leads_inside(const flat_outline *outline, const sv_vec2 ear[3], const int sides[3],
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
    const flat_outline *outline = clip->outline;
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
    const flat_outline *outline = clip->outline;
    box bounds = bounds_of(ear, 3, 2 * outline->noise);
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
    const flat_outline *outline = clip->outline;
    uint32_t count = outline->count;
    for (uint32_t i = 0; i < count; i++) {
        clip->corners[i] = (corner){.previous = (i + count - 1) % count, .next = (i + 1) % count};
    }
    for (uint32_t first = 0; first < count; first += BLOCK_SIZE) {
        clip->blocks[first / BLOCK_SIZE] =
            bounds_of(outline->points + first, block_end(outline, first) - first, 0);
    }
    for (uint32_t first = 0; first < count; first += REGION_SIZE) {
        uint32_t size = count - first < REGION_SIZE ? count - first : REGION_SIZE;
        clip->regions[first / REGION_SIZE] = bounds_of(outline->points + first, size, 0);
    }
    for (clip_rule rule = CLIP_EARS; rule <= CLIP_ANY; rule++) {
        for (int round = 0; round < ROUNDS_PER_RULE && clip->remaining > 2; round++) {
            if (!clip_round(clip, rule)) {
                break;
            }
        }
    }
}

/* Writes `count` - 2 triangles, and adds its work to `steps`. False when out of memory. */
static bool clip_ears(const flat_outline *outline, sv_triangle *triangles, uint64_t *steps) {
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

/* Laying flat, and the choice between the fan and ears. */

static double largest_coordinate(sv_vec3 a) {
    return larger(fabs(a.x), larger(fabs(a.y), fabs(a.z)));
}

/* Halved, so that the difference cannot overflow. */
static sv_vec3 half_offset(const sv_vec3 *corners, uint32_t index) {
    return vec3_sub(vec3_scale(corners[index], 0.5), vec3_scale(corners[0], 0.5));
}

static bool find_normal(const sv_vec3 *corners, uint32_t count, double extent, sv_vec3 *normal) {
    sv_vec3 sum = {0, 0, 0};
    sv_vec3 previous = {0, 0, 0};
    for (uint32_t i = 1; i < count; i++) {
        sv_vec3 offset = vec3_divide(half_offset(corners, i), extent);
        sum = vec3_add(sum, vec3_cross(previous, offset));
        previous = offset;
    }
    return vec3_normalize(sum, normal);
}

/* False for a polygon without area, which has no plane. */
static bool lay_flat(const sv_vec3 *corners, uint32_t count, sv_vec2 *points,
                     flat_outline *outline) {
    double extent = 0;
    for (uint32_t i = 1; i < count; i++) {
        extent = larger(extent, largest_coordinate(half_offset(corners, i)));
    }
    sv_vec3 normal;
    if (extent == 0 || !find_normal(corners, count, extent, &normal)) {
        return false;
    }
    /* These axes are square to each other and equally long, between 0.7 and 1. */
    sv_vec3 across = fabs(normal.x) > fabs(normal.z) ? (sv_vec3){-normal.y, normal.x, 0}
                                                     : (sv_vec3){0, normal.z, -normal.y};
    sv_vec3 up = vec3_cross(normal, across);
    for (uint32_t i = 0; i < count; i++) {
        sv_vec3 offset = vec3_divide(half_offset(corners, i), extent);
        points[i] = (sv_vec2){vec3_dot(offset, across), vec3_dot(offset, up)};
    }
    double noise = DBL_EPSILON * (8 + largest_coordinate(corners[0]) / extent);
    *outline = (flat_outline){points, count, noise};
    return true;
}

/* Signed triangles always add up to the polygon, so they cover it exactly when none is flipped. */
static bool fan_covers(const flat_outline *outline) {
    const sv_vec2 *points = outline->points;
    for (uint32_t i = 2; i < outline->count; i++) {
        if (outline_side(outline, points[0], points[i - 1], points[i]) <= 0) {
            return false;
        }
    }
    return true;
}

bool sv_triangulate(const sv_vec3 *corners, uint32_t count, sv_triangle *triangles,
                    uint64_t *steps) {
    sv_vec2 *points = malloc(count * sizeof *points);
    if (points == NULL) {
        return false;
    }
    bool done = true;
    flat_outline outline;
    if (lay_flat(corners, count, points, &outline) && !fan_covers(&outline)) {
        done = clip_ears(&outline, triangles, steps);
    } else {
        for (uint32_t i = 2; i < count; i++) {
            triangles[i - 2] = (sv_triangle){{0, i - 1, i}};
        }
    }
    free(points);
    return done;
}
