#include "handlers/routes.h"

#include "handlers/call/invoke.h"
#include "handlers/handlers.h"
#include "routing/request_metrics.h"
#include "state/permits.h"

#define MESH "/v1/meshes/{id}"
#define SESSION "/v1/sessions/{id}"
#define PANEL SESSION "/panels/{name}"
#define LIST SESSION "/lists/{name}"
#define SEAM SESSION "/seams/{name}"

/* Matched in order, so the routes that a moving pointer calls come first. */
static const route ROUTES[] = {
    {"POST", MESH "/raycast", ACCESS_MESH, BODY_JSON, PACE_INSTANT, handle_raycast},
    {"POST", MESH "/snap", ACCESS_MESH, BODY_JSON, PACE_INSTANT, handle_snap},
    {"POST", SESSION "/pick", ACCESS_SESSION, BODY_JSON, PACE_INSTANT, handle_pick},
    {"POST", LIST "/gather", ACCESS_SESSION, BODY_JSON, PACE_SHORT, handle_gather},

    {"POST", "/v1/plane/raycast", ACCESS_TOKEN, BODY_JSON, PACE_INSTANT, handle_plane_raycast},
    {"POST", "/v1/segment/project", ACCESS_TOKEN, BODY_JSON, PACE_INSTANT, handle_segment_project},

    {"POST", "/v1/meshes", ACCESS_UPLOAD, BODY_FILE, PACE_LONG, handle_mesh_upload},
    {"GET", "/v1/meshes", ACCESS_KEY, BODY_IGNORED, PACE_SHORT, handle_mesh_listing},
    {"GET", MESH, ACCESS_MESH, BODY_IGNORED, PACE_SHORT, handle_mesh_get},
    {"DELETE", MESH, ACCESS_KEY, BODY_IGNORED, PACE_SHORT, handle_mesh_delete},
    {"POST", MESH "/keep", ACCESS_MESH, BODY_OPTIONAL_JSON, PACE_SHORT, handle_mesh_keep},
    {"GET", MESH "/export", ACCESS_MESH, BODY_IGNORED, PACE_SHORT, handle_mesh_export},
    {"GET", MESH "/boundary", ACCESS_MESH, BODY_IGNORED, PACE_INSTANT, handle_boundary},
    {"POST", MESH "/raycast/batch", ACCESS_MESH, BODY_BINARY_RAYS, PACE_INSTANT,
     handle_raycast_batch},

    {"POST", "/v1/sessions", ACCESS_KEY, BODY_OPTIONAL_JSON, PACE_SHORT, handle_session_create},
    {"GET", "/v1/sessions", ACCESS_KEY, BODY_IGNORED, PACE_SHORT, handle_session_listing},
    {"GET", SESSION, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_session_get},
    {"DELETE", SESSION, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_session_delete},
    {"POST", SESSION "/undo", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_SHORT, handle_undo},
    {"POST", SESSION "/redo", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_SHORT, handle_redo},
    {"POST", SESSION "/edit", ACCESS_SESSION, BODY_JSON, PACE_SHORT, handle_edit},
    {"POST", SESSION "/import", ACCESS_IMPORT, BODY_FILE, PACE_LONG, handle_import},
    {"GET", PANEL, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_panel_get},
    {"PUT", PANEL, ACCESS_SESSION, BODY_JSON, PACE_SHORT, handle_panel_put},
    {"DELETE", PANEL, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_panel_delete},
    {"GET", SESSION "/body", ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_body_get},
    {"PUT", SESSION "/body", ACCESS_SESSION, BODY_JSON, PACE_SHORT, handle_body_put},
    {"DELETE", SESSION "/body", ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_body_delete},
    {"GET", LIST, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_list_get},
    {"PUT", LIST, ACCESS_SESSION, BODY_JSON, PACE_SHORT, handle_list_put},
    {"DELETE", LIST, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_list_delete},
    {"POST", LIST "/reverse", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_SHORT, handle_list_reverse},
    {"GET", SEAM, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_seam_get},
    {"PUT", SEAM, ACCESS_SESSION, BODY_JSON, PACE_SHORT, handle_seam_put},
    {"DELETE", SEAM, ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, handle_seam_delete},
    {"POST", SESSION "/find_seams", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_LONG,
     handle_find_seams},
    {"POST", SESSION "/fold", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_LONG, handle_fold},
    {"GET", SESSION "/placing", ACCESS_SESSION, BODY_IGNORED, PACE_LONG, handle_placing_get},
    {"POST", SESSION "/sew", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_LONG, handle_sew},
    {"POST", SESSION "/drape", ACCESS_SESSION, BODY_OPTIONAL_JSON, PACE_LONG, handle_drape},

    {"GET", "/healthz", ACCESS_PROBE, BODY_IGNORED, PACE_INSTANT, handle_health},
    {"GET", "/readyz", ACCESS_PROBE, BODY_IGNORED, PACE_SHORT, handle_readiness},
    {"GET", "/metrics", ACCESS_KEY, BODY_IGNORED, PACE_SHORT, handle_metrics},
    {"GET", "/openapi.json", ACCESS_OPEN, BODY_IGNORED, PACE_SHORT, handle_openapi},

    {"GET", "/", ACCESS_OPEN, BODY_IGNORED, PACE_SHORT, handle_workbench},
    {"GET", "/docs", ACCESS_OPEN, BODY_IGNORED, PACE_SHORT, handle_docs},
    {"GET", "/assets/{file}", ACCESS_OPEN, BODY_IGNORED, PACE_SHORT, handle_asset},
};

enum {
    ROUTE_COUNT = sizeof ROUTES / sizeof *ROUTES
};
_Static_assert(ROUTE_COUNT <= MAX_METERED_ROUTES, "raise MAX_METERED_ROUTES");

static bool find_token(void *context, task *task, sv_span token, const char hash[SHA256_HEX_SIZE],
                       caller *caller) {
    const services *services = context;
    return permits_find_token(services->state, task, token, hash, caller);
}

router routes_create_router(services *services) {
    services->routes = ROUTES;
    services->route_count = ROUTE_COUNT;
    return (router){.routes = ROUTES,
                    .route_count = ROUTE_COUNT,
                    .invoke = call_invoke,
                    .find_token = find_token,
                    .services = services};
}
