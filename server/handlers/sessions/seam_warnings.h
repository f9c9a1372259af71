/* Warnings about seams, and about the mesh that is sewn from them. */
#ifndef SERVER_SEAM_WARNINGS_H
#define SERVER_SEAM_WARNINGS_H

#include "handlers/sessions/seam_notches.h"

typedef struct seam_findings {
    const sv_stitching *stitching;
    const mark_match *marks;
    uint32_t overlapped; /* a seam that shares boundary with it, or SV_NONE */
    bool is_out_of_order;
} seam_findings;

/* A seam's member "warnings". */
void write_seam_warnings(buffer *out, const sv_garment *garment, uint32_t seam,
                         const seam_findings *findings);

/* The rest write elements {"code", "detail", "seam"} of an open array. */

/* Each seam's own warnings, for seams that do not overlap. Needs PACE_LONG. */
bool write_warnings_of_seams(call *call, const sv_garment *garment, const garment_notches *notches);

/* One for each part that has triangles of no area. */
void write_flat_triangle_warnings(buffer *out, const sv_garment *garment, const sv_sewn *sewn);

#endif
