/* libselvage-io: mesh files from and to memory. No function here opens a file or a URL. */
#ifndef SELVAGE_IO_H
#define SELVAGE_IO_H

#include <selvage/mesh.h>

typedef enum sv_format {
    SV_FORMAT_UNKNOWN,
    SV_FORMAT_JSON, /* plain, Unity's, or a three.js BufferGeometry */
    SV_FORMAT_OBJ,
    SV_FORMAT_STL,
    SV_FORMAT_PLY,
    SV_FORMAT_OFF,
    SV_FORMAT_GLTF, /* this and GLB each read the other too */
    SV_FORMAT_GLB,
} sv_format;

/* The lower-case name, such as "obj". */
SV_API const char *sv_format_name(sv_format format);

/* SV_FORMAT_UNKNOWN for a name that no format has. */
SV_API sv_format sv_format_from_name(const char *name);

/* The format that the content shows. SV_UNKNOWN_FORMAT when it shows none that can be read. */
SV_API sv_status sv_format_detect(const void *bytes, size_t size, sv_format *format,
                                  sv_error *error);

typedef struct sv_read_options {
    sv_format format;       /* SV_FORMAT_UNKNOWN: detect it */
    uint32_t max_triangles; /* a file may also hold at most three times as many vertices */
    uint32_t max_polygon_corners;
    /* The comparisons that a file's polygons may take to triangulate, beyond 1,000 a corner. 0
     * stands for two billion, which is a few seconds. */
    uint32_t spare_polygon_steps;
} sv_read_options;

/* Detects the format; allows 20 million triangles and 10,000 corners a polygon. */
SV_API sv_read_options sv_read_default_options(void);

/* Reads a file, keeping its order of vertices and triangles. `options` may be NULL. Hand `data`
 * to sv_mesh_adopt or sv_mesh_data_free. SV_INVALID_MESH comes with the line or offset;
 * SV_TOO_LARGE is a limit of the options. */
SV_API sv_status sv_read(const void *bytes, size_t size, const sv_read_options *options,
                         sv_mesh_data *data, sv_error *error);

/* The same, with progress and cancelling. */
SV_API sv_status sv_read_with_job(const void *bytes, size_t size, const sv_read_options *options,
                                  sv_job *job, sv_mesh_data *data, sv_error *error);

/* Takes a file piece by piece. Returning false ends the export with SV_WRITE_FAILED. */
typedef struct sv_sink {
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
} sv_sink;

/* Writes valid mesh data in triangle order. SV_INVALID_ARGUMENT for a format without a writer. */
SV_API sv_status sv_write(const sv_mesh_data *data, sv_format format, sv_sink sink,
                          sv_error *error);

#endif
