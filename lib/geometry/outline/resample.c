/* Edges are chords of the side's polyline. Each loses some length and cuts off some area, and a
 * division is close enough when the sums of both are within the side's allowances. */
#include "geometry/outline/resample.h"

#include "geometry/base/vector2.h"

#include <selvage/mesh.h>

static const double LENGTH_TOLERANCE = 0.004;
static const double MAX_CHORD_DEVIATION = 1.0 / 16; /* a chord's mean, in spacings */

enum {
    MAX_HALVING_ROUNDS = 48
};

static double length_of(const sv_side *side) {
    return side->stations[side->count - 1].distance;
}

static uint32_t edges_for(double length, double spacing) {
    return (uint32_t)fmin(fmax(ceil(length / spacing - 0.25), 1), SV_MAX_TRIANGLES);
}

static sv_station station_at(const sv_side *side, double distance) {
    size_t low = 0;
    size_t high = side->count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (side->stations[middle].distance <= distance) {
            low = middle;
        } else {
            high = middle;
        }
    }
    sv_station a = side->stations[low];
    sv_station b = side->stations[high];
    if (distance >= b.distance) {
        return b;
    }
    double t = (distance - a.distance) / (b.distance - a.distance);
    return (sv_station){vec2_lerp(a.at, b.at, t), distance, a.area + t * (b.area - a.area)};
}

static sv_station even_station(const sv_side *side, uint32_t index, uint32_t edge_count) {
    return station_at(side, length_of(side) * ((double)index / edge_count));
}

/* Each is a share of what is allowed, so up to 1 is close enough. */
typedef struct chord_error {
    double length;
    double area; /* signed */
    double deviation;
} chord_error;

static chord_error error_of(const sv_side *side, sv_station a, sv_station b) {
    double arc = b.distance - a.distance;
    double area = b.area - a.area - vec2_triangle_area(side->stations[0].at, a.at, b.at);
    return (chord_error){
        .length = (arc - vec2_distance(a.at, b.at)) / (LENGTH_TOLERANCE * length_of(side)),
        .area = area / (side->mean_deviation * length_of(side)),
        .deviation = fabs(area) / (MAX_CHORD_DEVIATION * side->spacing * arc),
    };
}

static void add_error(chord_error *total, chord_error error) {
    total->length += error.length;
    total->area += error.area;
    total->deviation = fmax(total->deviation, error.deviation);
}

static bool is_close_enough(chord_error total) {
    return total.length <= 1 && fabs(total.area) <= 1 && total.deviation <= 1;
}

uint32_t sv_side_even_edges(const sv_side *side) {
    uint32_t count = edges_for(length_of(side), side->spacing);
    /* With far more edges than stations, the chords already lie on the polyline. */
    if (side->count == 2 || count / 64 > side->count) {
        return count;
    }
    for (uint32_t most = 3 * count + 16; count < most; count += count / 8 + 1) {
        chord_error total = {0};
        sv_station start = side->stations[0];
        for (uint32_t i = 1; i <= count; i++) {
            sv_station end = even_station(side, i, count);
            add_error(&total, error_of(side, start, end));
            start = end;
        }
        if (is_close_enough(total)) {
            break;
        }
    }
    return count;
}

bool sv_side_divide_evenly(const sv_side *side, uint32_t edge_count, sv_array *points) {
    for (uint32_t i = 0; i < edge_count; i++) {
        sv_vec2 point = even_station(side, i, edge_count).at;
        if (!array_push(points, &point, sizeof point)) {
            return false;
        }
    }
    return true;
}

bool sv_side_divide_exactly(const sv_side *side, sv_array *points) {
    for (size_t i = 1; i < side->count; i++) {
        sv_vec2 start = side->stations[i - 1].at;
        sv_vec2 end = side->stations[i].at;
        uint32_t count = edges_for(vec2_distance(start, end), side->spacing);
        for (uint32_t k = 0; k < count; k++) {
            sv_vec2 point = vec2_lerp(start, end, (double)k / count);
            if (!array_push(points, &point, sizeof point)) {
                return false;
            }
        }
    }
    return true;
}

/* A chord's part in whichever of the side's sums are too large. */
static double excess_of(chord_error chord, chord_error total) {
    return (total.length > 1 ? chord.length : 0) + (fabs(total.area) > 1 ? fabs(chord.area) : 0);
}

static chord_error total_error(const sv_side *side, const sv_array *cuts) {
    const sv_station *stations = cuts->items;
    chord_error total = {0};
    for (size_t i = 1; i < cuts->count; i++) {
        add_error(&total, error_of(side, stations[i - 1], stations[i]));
    }
    return total;
}

/* Copies `cuts` to `finer`, with the worst chords halved. */
static bool halve_worst(const sv_side *side, const sv_array *cuts, chord_error total,
                        sv_array *finer) {
    const sv_station *stations = cuts->items;
    if (!array_reserve(finer, 2 * cuts->count, sizeof *stations)) {
        return false;
    }
    double worst = 0;
    for (size_t i = 1; i < cuts->count; i++) {
        worst = fmax(worst, excess_of(error_of(side, stations[i - 1], stations[i]), total));
    }
    sv_station *result = finer->items;
    result[0] = stations[0];
    finer->count = 1;
    for (size_t i = 1; i < cuts->count; i++) {
        chord_error error = error_of(side, stations[i - 1], stations[i]);
        if (error.deviation > 1 || excess_of(error, total) > worst / 3) {
            double middle = (stations[i - 1].distance + stations[i].distance) / 2;
            result[finer->count++] = station_at(side, middle);
        }
        result[finer->count++] = stations[i];
    }
    return true;
}

static bool refine(const sv_side *side, sv_array *cuts) {
    size_t most = cuts->count + 8 * side->count;
    sv_array finer = {0};
    bool ok = true;
    for (int round = 0; ok && round < MAX_HALVING_ROUNDS && cuts->count < most; round++) {
        chord_error total = total_error(side, cuts);
        if (is_close_enough(total)) {
            break;
        }
        ok = halve_worst(side, cuts, total, &finer);
        sv_array coarser = *cuts;
        *cuts = finer;
        finer = coarser;
    }
    free(finer.items);
    return ok;
}

bool sv_side_divide_by_shape(const sv_side *side, sv_array *points) {
    uint32_t count = edges_for(length_of(side), side->spacing);
    if (side->count == 2) {
        return sv_side_divide_evenly(side, count, points);
    }
    sv_array cuts = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i <= count; i++) {
        sv_station cut = even_station(side, i, count);
        ok = array_push(&cuts, &cut, sizeof cut);
    }
    ok = ok && refine(side, &cuts);
    for (size_t i = 0; ok && i + 1 < cuts.count; i++) {
        ok = array_push(points, &((sv_station *)cuts.items)[i].at, sizeof(sv_vec2));
    }
    free(cuts.items);
    return ok;
}
