#include "model/mesh_marks.h"

#include <stdlib.h>
#include <string.h>

/* An empty array gets memory too, so that NULL always means failure. */
static void *copy_array(const void *array, size_t count, size_t element_size) {
    void *copy = calloc(count + 1, element_size);
    if (copy != NULL && count > 0) {
        memcpy(copy, array, count * element_size);
    }
    return copy;
}

mesh_marks *mesh_marks_copy(const mesh_marks *marks) {
    mesh_marks *copy = malloc(sizeof *copy);
    if (copy == NULL) {
        return NULL;
    }
    *copy = *marks;
    copy->corners = copy_array(marks->corners, marks->corner_count, sizeof(uint32_t));
    copy->notches = copy_array(marks->notches, marks->notch_count, sizeof(uint32_t));
    copy->line_sizes = copy_array(marks->line_sizes, marks->line_count, sizeof(uint32_t));
    copy->points = copy_array(marks->points, marks->point_count, sizeof(sv_vec3));
    if (copy->corners == NULL || copy->notches == NULL || copy->line_sizes == NULL ||
        copy->points == NULL) {
        mesh_marks_destroy(copy);
        return NULL;
    }
    return copy;
}

void mesh_marks_destroy(mesh_marks *marks) {
    if (marks != NULL) {
        free(marks->corners);
        free(marks->notches);
        free(marks->line_sizes);
        free(marks->points);
        free(marks);
    }
}

size_t mesh_marks_bytes(const mesh_marks *marks) {
    if (marks == NULL) {
        return 0;
    }
    size_t indices = (size_t)marks->corner_count + marks->notch_count + marks->line_count;
    return sizeof *marks + indices * sizeof(uint32_t) + marks->point_count * sizeof(sv_vec3);
}
