/* Files that an earlier release read wrongly. Its mesh keeps the file's id, because sessions refer
 * to that geometry, so the right mesh gets an id of its own. */
#ifndef SERVER_CORRECTION_H
#define SERVER_CORRECTION_H

#include "handlers/call/call.h"

#include <selvage/io.h>

/* A prefilter, which lets other known files skip being read. The client has the same one. */
bool correction_may_apply(sv_span file, sv_format format);

/* Replaces `id` if the mesh that is stored under it differs from `data`. Needs PACE_LONG. */
bool correction_choose_id(call *call, const sv_mesh_data *data, char id[MESH_ID_SIZE]);

#endif
