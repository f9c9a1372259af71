/* Every handler, by file. call/call.h says what a handler may rely on. */
#ifndef SERVER_HANDLERS_H
#define SERVER_HANDLERS_H

#include "handlers/call/call.h"

/* service.c */
bool handle_health(call *call);
bool handle_readiness(call *call);
bool handle_metrics(call *call);
bool handle_openapi(call *call);

/* web.c */
bool handle_workbench(call *call);
bool handle_docs(call *call);
bool handle_asset(call *call);

/* planes.c */
bool handle_plane_raycast(call *call);
bool handle_segment_project(call *call);

/* upload.c, meshes.c, export.c */
bool handle_mesh_upload(call *call);
bool handle_mesh_listing(call *call);
bool handle_mesh_get(call *call);
bool handle_mesh_keep(call *call);
bool handle_mesh_delete(call *call);
bool handle_mesh_export(call *call);

/* raycast.c, boundary.c */
bool handle_raycast(call *call);
bool handle_raycast_batch(call *call);
bool handle_boundary(call *call);

/* pick.c */
bool handle_snap(call *call);
bool handle_pick(call *call);

/* sessions.c */
bool handle_session_create(call *call);
bool handle_session_listing(call *call);
bool handle_session_get(call *call);
bool handle_session_delete(call *call);
bool handle_undo(call *call);
bool handle_redo(call *call);

/* edit.c, import.c */
bool handle_edit(call *call);
bool handle_import(call *call);

/* panels.c */
bool handle_panel_get(call *call);
bool handle_panel_put(call *call);
bool handle_panel_delete(call *call);

/* body.c */
bool handle_body_get(call *call);
bool handle_body_put(call *call);
bool handle_body_delete(call *call);

/* lists.c, gather.c */
bool handle_list_get(call *call);
bool handle_list_put(call *call);
bool handle_list_delete(call *call);
bool handle_list_reverse(call *call);
bool handle_gather(call *call);

/* seams.c, find_seams.c, fold.c, sew.c */
bool handle_seam_get(call *call);
bool handle_seam_put(call *call);
bool handle_seam_delete(call *call);
bool handle_find_seams(call *call);
bool handle_fold(call *call);
bool handle_placing_get(call *call);
bool handle_sew(call *call);

/* drape/drape.c */
bool handle_drape(call *call);

#endif
