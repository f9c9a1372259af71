#include "geometry/sew/seam_path.h"

#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/job.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

static const double TIE_SHARE = 1e-7;
static const double WIDEST_TIE_SHARE = 1e-2;

static sv_status check_side(const sv_panel *panels, uint32_t panel_count, const sv_seam *seam,
                            sv_seam_side side, sv_error *error) {
    if (side.list_count == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "a side of the seam \"%s\" has no list",
                       sv_seam_name(seam));
    }
    for (uint32_t i = 0; i < side.list_count; i++) {
        const sv_seam_list *list = &side.lists[i];
        if (list->panel >= panel_count) {
            return SV_FAIL(error, SV_INVALID_ARGUMENT,
                           "the seam \"%s\" uses panel %u, but there are %u panels",
                           sv_seam_name(seam), list->panel, panel_count);
        }
        sv_status status = sv_edge_list_check(panels[list->panel].mesh, &list->run, error);
        if (status != SV_OK) {
            return status;
        }
    }
    return SV_OK;
}

sv_status sv_seam_check(const sv_panel *panels, uint32_t panel_count, const sv_seam *seam,
                        sv_error *error) {
    sv_status status = check_side(panels, panel_count, seam, seam->a, error);
    return status == SV_OK ? check_side(panels, panel_count, seam, seam->b, error) : status;
}

static sv_anchor anchor_on_edge(const sv_panel *panels, uint32_t panel, uint32_t id, double t) {
    const sv_mesh *mesh = panels[panel].mesh;
    sv_edge edge = mesh->analysis.edges[id];
    sv_anchor anchor = {.panel = panel, .edge = id, .v1 = edge.v1, .v2 = edge.v2, .t = t};
    if (t <= 0 || t >= 1) {
        uint32_t vertex = t <= 0 ? edge.v1 : edge.v2;
        anchor = (sv_anchor){.panel = panel, .edge = SV_NONE, .v1 = vertex, .v2 = vertex};
    }
    const sv_vec3 *vertices = mesh->data.vertices;
    sv_vec3 point = vec3_lerp(vertices[anchor.v1], vertices[anchor.v2], anchor.t);
    anchor.point = sv_transform_point(&panels[panel].transform, point);
    return anchor;
}

static bool is_same_place(const sv_panel *panel, const sv_anchor *a, const sv_anchor *b) {
    return a->panel == b->panel && a->v1 == b->v1 && a->v2 == b->v2 &&
           (a->edge == SV_NONE || fabs(a->t - b->t) <= sv_place_tolerance(panel, a->edge));
}

/* From t as listed to t as the loop runs. A trim that is all but on a vertex goes onto it. */
static double loop_t(const sv_edge_list *run, double listed_t, double tolerance) {
    double t = run->reversed ? 1 - listed_t : listed_t;
    if (t <= tolerance) {
        return 0;
    }
    return t >= 1 - tolerance ? 1 : t;
}

static double edge_length(const sv_panel *panel, sv_listed_edge edge) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    return world_distance(&panel->transform, vertices[edge.v1], vertices[edge.v2]);
}

/* Until the path is complete, s is the distance along it. */
static void add_node(sv_path *path, sv_path_node node) {
    node.anchor.s = path->length;
    path->nodes[path->count++] = node;
}

/* False when cancelled. */
static bool trace_list(sv_path *path, uint32_t panel_index, const sv_edge_list *run, sv_job *job) {
    const sv_panel *panel = &path->panels[panel_index];
    sv_path_node node = {.edge = SV_NONE,
                         .with_winding = run->reversed == panel->transform.mirrored};
    double start_t = loop_t(run, run->start_t, sv_place_tolerance(panel, run->first_edge));
    node.anchor = anchor_on_edge(path->panels, panel_index, run->first_edge, start_t);
    node.anchor.ends_list = true;
    if (path->count == 0 ||
        !is_same_place(panel, &path->nodes[path->count - 1].anchor, &node.anchor)) {
        add_node(path, node);
    }
    for (uint32_t i = 0; i < run->count && job_advance(job, 1); i++) {
        sv_listed_edge edge = sv_edge_list_edge(panel->mesh, run, i);
        node.edge = edge.id;
        double tolerance = sv_place_tolerance(panel, edge.id);
        node.from_t = loop_t(run, i == 0 ? run->start_t : 0, tolerance);
        node.to_t = loop_t(run, i + 1 == run->count ? run->end_t : 1, tolerance);
        path->rounding = fmax(path->rounding, sv_place_rounding(panel, edge.id));
        if (fabs(node.to_t - node.from_t) > tolerance) {
            node.anchor = anchor_on_edge(path->panels, panel_index, edge.id, node.to_t);
            path->length += fabs(node.to_t - node.from_t) * edge_length(panel, edge);
            add_node(path, node);
        }
    }
    path->nodes[path->count - 1].anchor.ends_list = true;
    return job_continues(job);
}

static sv_status trace_side(const sv_seam *seam, sv_seam_side side, bool backwards, sv_job *job,
                            sv_path *path, sv_error *error) {
    size_t most_nodes = 0;
    for (uint32_t i = 0; i < side.list_count; i++) {
        most_nodes += (size_t)side.lists[i].run.count + 1;
    }
    path->nodes = array_of_zeros(most_nodes, sizeof *path->nodes);
    if (path->nodes == NULL) {
        return sv_fail_out_of_memory(error);
    }
    for (uint32_t i = 0; i < side.list_count; i++) {
        sv_seam_list list = side.lists[backwards ? side.list_count - 1 - i : i];
        if (backwards) {
            list.run = sv_edge_list_reverse(path->panels[list.panel].mesh, &list.run);
        }
        if (!trace_list(path, list.panel, &list.run, job)) {
            return job_fail(job, error);
        }
    }
    if (path->length == 0 || !isfinite(path->length)) {
        return SV_FAIL(error, SV_CANNOT_SEW, "a side of the seam \"%s\" has %s", sv_seam_name(seam),
                       path->length == 0 ? "no length" : "a length beyond the range of a double");
    }
    for (size_t i = 0; i < path->count; i++) {
        path->nodes[i].anchor.s /= path->length;
        path->nodes[i].seam_s = path->nodes[i].anchor.s;
    }
    path->rounding /= path->length;
    return SV_OK;
}

sv_status sv_seam_trace(const sv_panel *panels, const sv_seam *seam, sv_job *job, sv_path paths[2],
                        sv_error *error) {
    paths[0] = (sv_path){.panels = panels};
    paths[1] = paths[0];
    sv_status status = trace_side(seam, seam->a, false, job, &paths[0], error);
    return status == SV_OK ? trace_side(seam, seam->b, seam->flip, job, &paths[1], error) : status;
}

void sv_paths_free(sv_path paths[2]) {
    free(paths[0].nodes);
    free(paths[1].nodes);
}

double sv_paths_tie(const sv_path *a, const sv_path *b, double size) {
    /* The cap keeps a span that is as small as rounding apart from none. */
    return size * TIE_SHARE + fmin(2 * (a->rounding + b->rounding), size * WIDEST_TIE_SHARE);
}

sv_anchor sv_path_anchor_before(const sv_path *path, size_t node, double seam_s) {
    const sv_path_node *end = &path->nodes[node];
    const sv_path_node *start = end - 1;
    double share = (seam_s - start->seam_s) / (end->seam_s - start->seam_s);
    double t = end->from_t + share * (end->to_t - end->from_t);
    sv_anchor anchor = anchor_on_edge(path->panels, end->anchor.panel, end->edge, t);
    bool eased = start->seam_s != start->anchor.s || end->seam_s != end->anchor.s;
    anchor.s = eased ? start->anchor.s + share * (end->anchor.s - start->anchor.s) : seam_s;
    return anchor;
}

sv_status sv_paths_check_edges(const sv_path paths[2], const sv_seam *seam, sv_error *error) {
    for (int side = 0; side < 2; side++) {
        const sv_path_node *nodes = paths[side].nodes;
        for (size_t i = 1; i < paths[side].count; i++) {
            if (nodes[i].edge != SV_NONE && nodes[i].seam_s == nodes[i - 1].seam_s) {
                return SV_FAIL(
                    error, SV_CANNOT_SEW,
                    "the seam \"%s\" cannot be sewn: edge %u on its side %c has no "
                    "length; upload that panel's mesh again, welded exactly or by a small distance",
                    sv_seam_name(seam), nodes[i].edge, "ab"[side]);
            }
        }
    }
    return SV_OK;
}
