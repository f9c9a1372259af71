/* What each format gives the table in formats.c. To add one: a value of sv_format, its functions
 * here, and a row there.
 *
 * A folder includes only those before it: text; read and write; codec; json, obj, off, ply and
 * stl; gltf; and last formats.c. */
#ifndef SELVAGE_CODEC_H
#define SELVAGE_CODEC_H

#include "formats/read/builder.h"
#include "formats/text/source.h"
#include "formats/write/export.h"
#include "formats/write/output.h"

/* Whether the content shows this format, even when broken. Allocates nothing. */
typedef bool sv_detector(const sv_source *source);

/* Adds the file's mesh to `builder`, which the caller finishes and clears. */
typedef sv_status sv_reader(sv_source *source, sv_builder *builder);

/* Writes valid mesh data. The caller flushes `output`, and reports a sink that refused. */
typedef sv_status sv_writer(const sv_export *export, sv_output *output, sv_error *error);

/* SV_UNKNOWN_FORMAT for a well-known kind of file that cannot be read, saying what it is and what
 * to send instead. SV_OK for any other. */
sv_status sv_refuse_foreign(const sv_source *source);

sv_detector sv_json_detect;
sv_reader sv_json_read;
sv_writer sv_json_write;

sv_writer sv_obj_write;
sv_writer sv_ply_write;
sv_writer sv_stl_write;
sv_writer sv_glb_write;

sv_detector sv_stl_detect;
sv_reader sv_stl_read;

sv_detector sv_ply_detect;
sv_reader sv_ply_read;

sv_detector sv_off_detect;
sv_reader sv_off_read;

sv_detector sv_glb_detect;
sv_detector sv_gltf_detect;
sv_reader sv_gltf_read; /* reads both */

sv_detector sv_obj_detect;
sv_reader sv_obj_read;

#endif
