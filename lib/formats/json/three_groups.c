#include "formats/json/three.h"
#include "formats/text/ascii.h"
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/growing_array.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct group {
    uint32_t first, end; /* in triangles */
    uint32_t material;
} group;

/* False unless `value` is a group of whole triangles. */
static bool read_group(sv_span value, uint32_t triangle_count, group *found) {
    sv_span members[3];
    sv_json_find(value, (const char *const[]){"start", "count", "materialIndex"}, 3, members);
    uint32_t start;
    uint32_t count = 3 * triangle_count; /* Infinity is written as null */
    if (!sv_json_index(members[0], &start) ||
        (members[1].start != NULL && !sv_json_index(members[1], &count)) || start % 3 != 0 ||
        count % 3 != 0) {
        return false;
    }
    uint32_t end = start / 3 + count / 3;
    *found = (group){start / 3, end < triangle_count ? end : triangle_count, 0};
    if (!sv_json_index(members[2], &found->material)) {
        found->material = 0;
    }
    return true;
}

/* Keeps those that have a triangle, or none if one is unusable. False when out of memory. */
static bool collect_groups(sv_span array, uint32_t triangle_count, sv_array *groups) {
    sv_json_iterator elements = sv_json_iterate(array);
    for (sv_span value; sv_json_next(&elements, NULL, &value);) {
        group found;
        if (!read_group(value, triangle_count, &found)) {
            groups->count = 0;
            return true;
        }
        if (found.first < found.end && !array_push(groups, &found, sizeof found)) {
            return false;
        }
    }
    return true;
}

static int compare_starts(const void *a, const void *b) {
    return compare_indices(((const group *)a)->first, ((const group *)b)->first);
}

static sv_status add_parts(const group *sorted, size_t count, sv_builder *builder) {
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].first < sorted[i - 1].end) {
            return SV_OK;
        }
    }
    sv_status status = SV_OK;
    for (size_t i = 0; status == SV_OK && i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "material_%" PRIu32, sorted[i].material);
        status = sv_builder_add_part(builder, span_of(name), sorted[i].first,
                                     sorted[i].end - sorted[i].first);
    }
    return status;
}

sv_status sv_three_read_groups(sv_span groups, sv_builder *builder) {
    sv_array found = {0};
    bool has_memory = collect_groups(groups, builder->data.triangle_count, &found);
    array_sort(&found, sizeof(group), compare_starts);
    sv_status status = has_memory ? add_parts(found.items, found.count, builder)
                                  : sv_fail_out_of_memory(builder->error);
    free(found.items);
    return status;
}
