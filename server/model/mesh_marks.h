/* What a sewing pattern marks on a piece, in the space of the piece's mesh. */
#ifndef SERVER_MESH_MARKS_H
#define SERVER_MESH_MARKS_H

#include <selvage/carry.h>
#include <selvage/transform.h>

typedef struct mesh_marks {
    uint32_t *corners; /* boundary vertices, in the outline's order */
    uint32_t corner_count;
    uint32_t *notches; /* likewise */
    uint32_t notch_count;
    sv_vec2 grain;        /* a unit vector */
    uint32_t *line_sizes; /* the number of points in each line that is drawn inside the piece */
    uint32_t line_count;
    sv_vec3 *points; /* of all lines, one line after another */
    uint32_t point_count;
} mesh_marks;

/* A deep copy, or NULL when memory runs out. */
mesh_marks *mesh_marks_copy(const mesh_marks *marks);

/* Frees the struct and its arrays. `marks` may be NULL. */
void mesh_marks_destroy(mesh_marks *marks);

/* The memory that the marks take; 0 for NULL. */
size_t mesh_marks_bytes(const mesh_marks *marks);

/* As the library takes them. `marks` may be NULL. */
static inline sv_marked_mesh marked_mesh(const sv_mesh *mesh, const mesh_marks *marks) {
    if (marks == NULL) {
        return (sv_marked_mesh){.mesh = mesh};
    }
    return (sv_marked_mesh){mesh, marks->corners, marks->notches, marks->corner_count,
                            marks->notch_count};
}

#endif
