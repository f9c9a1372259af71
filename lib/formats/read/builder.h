/* Collects a mesh as a reader finds it, in any order: a face may come before its vertices.
 *
 * A function that fails has filled the builder's error, with SV_TOO_LARGE for a limit, checked
 * before allocating, with SV_OUT_OF_MEMORY or SV_CANCELLED, or as sv_utf8_copy does for a name. The
 * reader then just returns the status. */
#ifndef SELVAGE_BUILDER_H
#define SELVAGE_BUILDER_H

#include <selvage/io.h>
#include <selvage/text.h>

/* A part's name is cut to this many bytes of the file. */
#define SV_MAX_NAME_SIZE 512

typedef struct sv_corner {
    uint32_t vertex;
    uint32_t uv; /* or SV_NONE */
} sv_corner;

/* A polygon that is held as a fan until all positions are known. */
typedef struct sv_fan {
    uint32_t first_triangle;
    uint32_t corner_count;
} sv_fan;

typedef struct sv_builder {
    sv_mesh_data data; /* what there is so far; the counts are the next indices */
    sv_error *error;
    sv_job *job; /* may be NULL; each vertex, UV and triangle is one of its steps */

    /* Private. */
    sv_read_options limits;
    uint32_t vertex_capacity, triangle_capacity, uv_capacity, uv_triangle_capacity, part_capacity;
    sv_fan *fans;
    uint32_t fan_count, fan_capacity;
    sv_corner first_corner, last_corner; /* of the open polygon */
    uint32_t corner_count;
} sv_builder;

sv_builder sv_builder_start(const sv_read_options *limits, sv_error *error);

/* Frees all that was added, and leaves the builder as it started. */
void sv_builder_clear(sv_builder *builder);

/* Checks that this many more are within the limits, and allocates nothing. */
sv_status sv_builder_check_room(const sv_builder *builder, uint64_t vertices, uint64_t triangles);

/* Optional: makes room for this many more. Pass only counts that the file has the bytes for. */
sv_status sv_builder_reserve(sv_builder *builder, uint64_t vertices, uint64_t triangles);

sv_status sv_builder_add_vertex(sv_builder *builder, sv_vec3 position);

/* UVs count once a corner names one; corners that name none then get (0, 0). For UVs by vertex,
 * give each corner its vertex's index. */
sv_status sv_builder_add_uv(sv_builder *builder, sv_vec2 uv);

sv_status sv_builder_add_triangle(sv_builder *builder, sv_corner a, sv_corner b, sv_corner c);

/* Adds a corner to the open polygon, or opens one. */
sv_status sv_builder_add_corner(sv_builder *builder, sv_corner corner);

/* Closes the open polygon. With fewer than three corners it adds nothing. */
sv_status sv_builder_end_polygon(sv_builder *builder);

/* A whole polygon, while none is open. */
sv_status sv_builder_add_polygon(sv_builder *builder, const sv_corner *corners, uint32_t count);

/* Names triangles that follow those of the previous part. `name` is copied, as valid UTF-8. */
sv_status sv_builder_add_part(sv_builder *builder, sv_span name, uint32_t first_triangle,
                              uint32_t triangle_count);

/* Triangulates the polygons, gives back spare room and moves the mesh to `data`. SV_INVALID_MESH
 * for no triangle or an index out of range; readers check indices first, to say where. Clear the
 * builder afterwards, whatever the status. */
sv_status sv_builder_finish(sv_builder *builder, sv_mesh_data *data);

#endif
