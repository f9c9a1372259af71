/* Warnings about seams, and about the mesh that is sewn from them. */
#ifndef SERVER_SEAM_WARNINGS_H
#define SERVER_SEAM_WARNINGS_H

#include "handlers/sessions/seam_notches.h"

/* A seam's member "warnings". `overlapped` is a seam that shares boundary with it, or NULL. */
void write_seam_warnings(buffer *out, const sv_seam *seam, const sv_stitching *stitching,
                         const mark_match *marks, const sv_seam *overlapped);

/* The rest write elements {"code", "detail", "seam"} of an open array. */

/* Each seam's own warnings, for seams that do not overlap. Needs PACE_LONG. */
bool write_warnings_of_seams(call *call, const sv_garment *garment, const garment_notches *notches);

/* One for each part that has triangles of no area. */
void write_flat_triangle_warnings(buffer *out, const sv_garment *garment, const sv_sewn *sewn);

#endif
