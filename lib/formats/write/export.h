/* A mesh as its writer gets it, with the options applied. */
#ifndef SELVAGE_EXPORT_H
#define SELVAGE_EXPORT_H

#include <selvage/io.h>

typedef struct sv_export {
    sv_mesh_data data; /* scaled, and without parts if they are not wanted */
    sv_vec3 *normals;  /* one for each vertex, or NULL */
    sv_precision precision;
    sv_vec3 *scaled_vertices; /* private */
} sv_export;

/* Borrows the arrays of `mesh`. `options` may be NULL. Call sv_export_free also when it fails. */
sv_status sv_export_prepare(const sv_mesh *mesh, sv_format format, const sv_write_options *options,
                            sv_job *job, sv_export *export, sv_error *error);

void sv_export_free(sv_export *export);

#endif
