/* Smooth normals for an export. */
#ifndef SELVAGE_NORMALS_H
#define SELVAGE_NORMALS_H

#include <selvage/mesh.h>

/* Gives a malloc'ed unit normal for each vertex. Welded vertices share theirs, except that the back
 * of a double-sided surface faces the other way where it has vertices of its own. Advances `job` by
 * about two steps for each triangle. */
sv_status sv_smooth_normals(const sv_mesh *mesh, sv_job *job, sv_vec3 **normals, sv_error *error);

#endif
