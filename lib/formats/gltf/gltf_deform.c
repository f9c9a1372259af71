#include "formats/gltf/gltf_deform.h"

#include <inttypes.h>
#include <math.h>

static sv_gltf_cursor open_attribute(sv_gltf *gltf, const sv_gltf_accessor *accessor,
                                     uint32_t vertex_count, const char *what) {
    if (accessor->count != vertex_count) {
        sv_gltf_fail(gltf, accessor->json,
                     "a primitive has %" PRIu32 " %s for %" PRIu32
                     " positions; export the file again",
                     accessor->count, what, vertex_count);
    }
    sv_gltf_charge_deformation(gltf, vertex_count);
    return sv_gltf_cursor_of(gltf, gltf_ok(gltf) ? accessor : NULL);
}

/* Morph targets. */

typedef struct morph_target {
    sv_gltf_cursor displacements;
    double weight;
} morph_target;

sv_span sv_gltf_effective_weights(sv_gltf *gltf, sv_span weights) {
    sv_json_iterator elements = sv_gltf_elements(gltf, weights);
    for (sv_span value; sv_json_next(&elements, NULL, &value);) {
        if (sv_gltf_number(gltf, value) != 0) {
            return weights;
        }
    }
    return (sv_span){NULL, 0};
}

static void add_target(sv_gltf *gltf, sv_gltf_morph_cursor *cursor, sv_span index, double weight) {
    const sv_gltf_accessor *base = cursor->base.accessor;
    const sv_gltf_accessor *accessor = sv_gltf_accessor_at(gltf, index, base->width);
    if (accessor == NULL) {
        return;
    }
    morph_target target = {open_attribute(gltf, accessor, base->count, "morph displacements"),
                           weight};
    if (!array_push(&cursor->targets, &target, sizeof target)) {
        sv_gltf_fail_out_of_memory(gltf);
    }
}

sv_gltf_morph_cursor sv_gltf_morph_open(sv_gltf *gltf, const sv_gltf_primitive *primitive,
                                        sv_span weights, const char *name,
                                        const sv_gltf_accessor *base) {
    sv_gltf_morph_cursor cursor = {.base = sv_gltf_cursor_of(gltf, base)};
    if (weights.start == NULL || primitive->targets.start == NULL) {
        return cursor;
    }
    sv_json_iterator targets = sv_gltf_elements(gltf, primitive->targets);
    sv_json_iterator values = sv_gltf_elements(gltf, weights);
    while (gltf_ok(gltf)) {
        sv_span target;
        sv_span value;
        bool has_target = sv_json_next(&targets, NULL, &target);
        if (sv_json_next(&values, NULL, &value) != has_target) {
            sv_gltf_fail(gltf, weights, "a mesh has %s",
                         has_target ? "fewer weights than morph targets; export the file again"
                                    : "more weights than morph targets; are there decimal commas?");
        } else if (!has_target) {
            break;
        } else {
            double weight = sv_gltf_number(gltf, value);
            if (weight != 0) {
                add_target(gltf, &cursor, sv_gltf_member(gltf, target, name), weight);
            }
        }
    }
    return cursor;
}

void sv_gltf_morph_close(sv_gltf_morph_cursor *cursor) {
    free(cursor->targets.items);
}

void sv_gltf_morph_next(sv_gltf_morph_cursor *cursor, double *element) {
    sv_gltf_next(&cursor->base, element);
    morph_target *targets = cursor->targets.items;
    for (size_t i = 0; i < cursor->targets.count; i++) {
        double displacement[3] = {0};
        sv_gltf_next(&targets[i].displacements, displacement);
        for (uint32_t axis = 0; axis < cursor->base.accessor->width; axis++) {
            element[axis] += targets[i].weight * displacement[axis];
        }
    }
}

/* Skinning. */

void sv_gltf_skin_open(sv_gltf *gltf, const sv_gltf_primitive *primitive, const sv_gltf_skin *skin,
                       sv_gltf_skin_cursor *cursor) {
    cursor->skin = skin;
    cursor->count = primitive->influence_count;
    for (uint32_t i = 0; i < cursor->count; i++) {
        cursor->influences[i] = open_attribute(gltf, primitive->influences[i],
                                               primitive->positions->count, "joints or weights");
    }
}

static void add_joint(sv_gltf *gltf, const sv_gltf_skin_cursor *cursor, double index, double weight,
                      sv_gltf_transform *sum) {
    if (!(index >= 0 && index < cursor->skin->joint_count) || index != floor(index)) {
        sv_gltf_fail(gltf, cursor->influences[0].accessor->json,
                     "a vertex is bound to joint %.10g, but its skin has %" PRIu32
                     " joints; export the file again",
                     index, cursor->skin->joint_count);
        return;
    }
    const sv_gltf_transform *joint = &cursor->skin->joints[(uint32_t)index];
    sum->x = vec3_add(sum->x, vec3_scale(joint->x, weight));
    sum->y = vec3_add(sum->y, vec3_scale(joint->y, weight));
    sum->z = vec3_add(sum->z, vec3_scale(joint->z, weight));
    sum->origin = vec3_add(sum->origin, vec3_scale(joint->origin, weight));
}

/* Weights should sum to 1, but rounded ones do not. Like three.js, this scales them, and binds a
 * vertex that has no weight to its first joint. */
sv_gltf_transform sv_gltf_skin_next(sv_gltf *gltf, sv_gltf_skin_cursor *cursor) {
    double joints[2 * SV_GLTF_MAX_INFLUENCES] = {0};
    double weights[2 * SV_GLTF_MAX_INFLUENCES] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < cursor->count; i += 2, count += 4) {
        sv_gltf_next(&cursor->influences[i], &joints[count]);
        sv_gltf_next(&cursor->influences[i + 1], &weights[count]);
    }
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += fabs(weights[i]);
    }
    if (total == 0) {
        total = weights[0] = 1;
    }
    sv_gltf_transform sum = {0};
    for (size_t i = 0; i < count; i++) {
        if (weights[i] != 0) {
            add_joint(gltf, cursor, joints[i], weights[i] / total, &sum);
        }
    }
    return sum;
}
