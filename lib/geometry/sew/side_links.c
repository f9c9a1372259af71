/* From the end of a list, a walk follows the border to the next list. Where that begins another
 * seam, the walk crosses it, and goes on from the end of the opposite side. */
#include "geometry/sew/side_links.h"

#include "geometry/base/job.h"
#include "geometry/lists/spot.h"
#include "geometry/mesh_internal.h"

#include <math.h>

typedef struct walk {
    const sv_garment *garment;
    uint32_t seam; /* this and `side` tell whose lists are being linked */
    int side;
    bool with_winding;
    sv_job *job;
} walk;

/* A list that the walk comes to. */
typedef struct meeting {
    uint32_t seam; /* SV_NONE if there is none */
    int side;
    uint32_t list;
    sv_spot at;
    double edges;
} meeting;

sv_seam_list sv_seam_list_directed(const sv_panel *panels, sv_seam_list list, bool with_winding) {
    if (runs_with_winding(panels, &list) != with_winding) {
        list.run = sv_edge_list_reverse(panels[list.panel].mesh, &list.run);
    }
    return list;
}

static sv_seam_side side_of(const walk *w, uint32_t seam, int side) {
    return side == 0 ? w->garment->seams[seam].a : w->garment->seams[seam].b;
}

static sv_seam_list directed(const walk *w, sv_seam_list list) {
    return sv_seam_list_directed(w->garment->panels, list, w->with_winding);
}

/* The index of the list that a walk would come to first, or last. */
static uint32_t outer_list(const walk *w, sv_seam_side side, bool last) {
    bool is_same_way = runs_with_winding(w->garment->panels, side.lists) == w->with_winding;
    return is_same_way == last ? side.list_count - 1 : 0;
}

static void meet_side(const walk *w, const sv_seam_list *from, uint32_t seam, int side,
                      meeting *nearest) {
    const sv_mesh *mesh = w->garment->panels[from->panel].mesh;
    sv_seam_side lists = side_of(w, seam, side);
    for (uint32_t i = 0; i < lists.list_count && job_advance(w->job, 1); i++) {
        if (lists.lists[i].panel != from->panel || lists.lists[i].run.loop != from->run.loop) {
            continue;
        }
        sv_seam_list other = directed(w, lists.lists[i]);
        sv_spot end = sv_end_spot(mesh, &from->run);
        sv_spot start = sv_start_spot(mesh, &other.run);
        double edges = sv_edges_between(mesh, end, start, from->run.reversed);
        bool lies_back = (start.offset + start.t < end.offset + end.t) != from->run.reversed;
        bool is_cut_off = edges > 0 && lies_back && !mesh->analysis.loops[end.loop].closed;
        if (edges < nearest->edges && !is_cut_off) {
            *nearest = (meeting){seam, side, i, start, edges};
        }
    }
}

static meeting meet_next(const walk *w, const sv_seam_list *from) {
    meeting nearest = {.seam = SV_NONE, .edges = INFINITY};
    for (uint32_t seam = 0; seam < w->garment->seam_count; seam++) {
        meet_side(w, from, seam, 0, &nearest);
        meet_side(w, from, seam, 1, &nearest);
    }
    return nearest;
}

static double length_to(const walk *w, const sv_seam_list *from, meeting next) {
    const sv_panel *panel = &w->garment->panels[from->panel];
    if (next.edges == 0) {
        return 0;
    }
    sv_edge_list gap = sv_run_between(panel->mesh, sv_end_spot(panel->mesh, &from->run), next.at,
                                      from->run.reversed);
    job_advance(w->job, gap.count);
    return sv_edge_list_length(panel, &gap);
}

static sv_side_link follow(const walk *w, sv_seam_list from) {
    double gap = 0;
    /* Each side of a seam is crossed once at most, unless seams overlap. */
    for (uint64_t step = 0; step < 2 * (uint64_t)w->garment->seam_count; step++) {
        meeting next = meet_next(w, &from);
        if (next.seam == SV_NONE) {
            break;
        }
        gap += length_to(w, &from, next);
        if (next.seam == w->seam && next.side == w->side) {
            return (sv_side_link){next.list, gap};
        }
        if (next.seam == w->seam ||
            next.list != outer_list(w, side_of(w, next.seam, next.side), false)) {
            break;
        }
        sv_seam_side opposite = side_of(w, next.seam, 1 - next.side);
        from = directed(w, opposite.lists[outer_list(w, opposite, true)]);
    }
    return (sv_side_link){SV_NONE, INFINITY};
}

bool sv_side_find_links(const sv_garment *garment, uint32_t seam, int side, bool with_winding,
                        sv_job *job, sv_side_link *links) {
    walk w = {garment, seam, side, with_winding, job};
    sv_seam_side own = side_of(&w, seam, side);
    for (uint32_t i = 0; i < own.list_count; i++) {
        links[i] = follow(&w, directed(&w, own.lists[i]));
    }
    return job_continues(job);
}
