/* Hoare's selection. The order is total, so equal coordinates cost no more than others. */
#include "geometry/drape/base/bisect.h"

static int longest_axis(const sv_numbered_point *points, uint32_t count) {
    sv_lanes min = lanes_of(INFINITY);
    sv_lanes max = -min;
    for (uint32_t i = 0; i < count; i++) {
        sv_lanes at = {points[i].at[0], points[i].at[1], points[i].at[2], 0};
        min = lanes_min(min, at);
        max = lanes_max(max, at);
    }
    sv_lanes size = max - min;
    if (size[0] >= size[1] && size[0] >= size[2]) {
        return 0;
    }
    return size[1] >= size[2] ? 1 : 2;
}

static void swap(sv_numbered_point *a, sv_numbered_point *b) {
    sv_numbered_point kept = *a;
    *a = *b;
    *b = kept;
}

/* Moves one point to its sorted place, and gives that. Always swapping avoids a branch that would
 * be mispredicted half of the time. */
static uint32_t partition(sv_numbered_point *points, uint32_t count, int axis) {
    /* A scrambled choice, since the middle point could fall in step with a grid's rows. */
    swap(&points[(count * UINT64_C(0x9E3779B97F4A7C15) >> 32) % count], &points[count - 1]);
    float limit = points[count - 1].at[axis];
    uint32_t number = points[count - 1].number;
    uint32_t low = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        float value = points[i].at[axis];
        bool is_lower = (value < limit) | ((value == limit) & (points[i].number < number));
        swap(&points[i], &points[low]);
        low += is_lower;
    }
    swap(&points[low], &points[count - 1]);
    return low;
}

void sv_bisect(sv_numbered_point *points, uint32_t count, uint32_t low_count) {
    int axis = longest_axis(points, count);
    uint32_t first = 0;
    uint32_t end = count;
    while (first < low_count && low_count < end) {
        uint32_t place = first + partition(points + first, end - first, axis);
        if (place < low_count) {
            first = place + 1;
        } else {
            end = place;
        }
    }
}
