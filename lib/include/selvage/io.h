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

/* How a mesh is written. New options give the same file as sv_write. Their values are checked when
 * they are used, and any number of calls may use them at once. */
typedef struct sv_write_options sv_write_options;

typedef enum sv_precision {
    SV_PRECISION_DEFAULT, /* the highest that the format has */
    SV_PRECISION_SINGLE,  /* PLY gets 32-bit floats; the text of OBJ and JSON stays exact */
    SV_PRECISION_DOUBLE,  /* refused for STL and GLB */
} sv_precision;

SV_API sv_status sv_write_options_create(sv_write_options **options, sv_error *error);

/* `options` may be NULL. */
SV_API void sv_write_options_destroy(sv_write_options *options);

/* Adds a unit normal to each vertex, which is smooth across all that the mesh welds. STL has no
 * place for them, and keeps its facets' normals. */
SV_API void sv_write_options_set_normals(sv_write_options *options, bool normals);

/* Multiplies positions by `scale`, which must be finite and above 0. UVs stay as they are. */
SV_API void sv_write_options_set_scale(sv_write_options *options, double scale);

/* With false, the file has one object in place of one for each part. */
SV_API void sv_write_options_set_parts(sv_write_options *options, bool parts);

SV_API void sv_write_options_set_precision(sv_write_options *options, sv_precision precision);

/* As sv_write, with options, progress and cancelling. `options` and `job` may be NULL.
 * SV_INVALID_ARGUMENT, before any byte is written, for an option that cannot be met. A cancelled
 * call may have written a part of the file. */
SV_API sv_status sv_write_mesh(const sv_mesh *mesh, sv_format format,
                               const sv_write_options *options, sv_job *job, sv_sink sink,
                               sv_error *error);

#endif
