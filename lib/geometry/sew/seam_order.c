/* Ordering the lists of a seam's sides. Their links give a circular order, and what remains is to
 * choose the join at which the circle opens. Where panels lie plays no part. */
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"
#include "geometry/sew/seam_path.h"
#include "geometry/sew/side_links.h"

/* Gaps that differ by less than this share of their side are equal. */
static const double SAME_GAP = 0.02;

/* One join's borders are clearly the longer if they are this many times as long. */
static const double CLEARLY_LONGER = 1.5;

/* A side, in the making. Join k lies before the list at position k of `order`. */
typedef struct ordering {
    const sv_panel *panels;
    sv_seam_side given;
    bool with_winding;
    sv_side_link *links; /* for each given list */
    uint32_t *order;     /* the given list at each position */
    uint32_t opening;    /* a join */
    double length;
} ordering;

static sv_seam_list list_at(const ordering *side, uint32_t position) {
    sv_seam_list list = side->given.lists[side->order[position % side->given.list_count]];
    return sv_seam_list_directed(side->panels, list, side->with_winding);
}

static double length_of(const sv_panel *panels, sv_seam_list list) {
    return sv_edge_list_length(&panels[list.panel], &list.run);
}

/* The direction of most of its lists, or of the first on a tie. */
static bool usual_direction(const sv_panel *panels, sv_seam_side side) {
    uint64_t with = 0;
    for (uint32_t i = 0; i < side.list_count; i++) {
        with += runs_with_winding(panels, &side.lists[i]);
    }
    return 2 * with == side.list_count ? runs_with_winding(panels, side.lists)
                                       : 2 * with > side.list_count;
}

/* The circular order */

static bool is_among(uint32_t list, const uint32_t *lists, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (lists[i] == list) {
            return true;
        }
    }
    return false;
}

/* The side's other lists go into the widest gap of a ring. A ring of them all starts at `list`. */
static uint32_t head_of_ring(const ordering *side, uint32_t list, uint32_t placed) {
    sv_side_link widest = side->links[list];
    uint32_t at = list;
    for (uint32_t size = 1; size < side->given.list_count; size++) {
        sv_side_link link = side->links[at];
        if (link.next == SV_NONE || is_among(link.next, side->order, placed)) {
            break;
        }
        widest = link.gap >= widest.gap ? link : widest;
        if (link.next == list) {
            return widest.next;
        }
        at = link.next;
    }
    return list;
}

/* The first list of the chain or ring that holds `list`. */
static uint32_t head_of_chain(const ordering *side, uint32_t list, uint32_t placed) {
    uint32_t count = side->given.list_count;
    uint32_t head = list;
    for (uint32_t step = 0; step < count; step++) {
        uint32_t before = 0;
        while (before < count && side->links[before].next != head) {
            before++;
        }
        if (before == count || is_among(before, side->order, placed)) {
            return head;
        }
        head = before;
    }
    return head_of_ring(side, list, placed);
}

/* Chains that nothing connects keep the order in which they were given. */
static void chain_lists(ordering *side, bool from_last) {
    uint32_t count = side->given.list_count;
    uint32_t placed = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t given = from_last ? count - 1 - i : i;
        while (!is_among(given, side->order, placed)) {
            uint32_t list = head_of_chain(side, given, placed);
            for (; list != SV_NONE && !is_among(list, side->order, placed);
                 list = side->links[list].next) {
                side->order[placed++] = list;
            }
        }
        side->length += length_of(side->panels, side->given.lists[i]);
    }
}

static double gap_at(const ordering *side, uint32_t join) {
    uint32_t before = (join > 0 ? join : side->given.list_count) - 1;
    sv_side_link link = side->links[side->order[before]];
    return link.next == side->order[join] ? link.gap : INFINITY;
}

static void open_at_widest_gap(ordering *side) {
    for (uint32_t join = 1; join < side->given.list_count; join++) {
        if (gap_at(side, join) > gap_at(side, side->opening) + SAME_GAP * side->length) {
            side->opening = join;
        }
    }
}

static bool is_ring(const ordering *side) {
    return gap_at(side, side->opening) <= SAME_GAP * side->length;
}

/* Opening an armhole, or another ring that is sewn to one list */

/* How far a list bulges out of its cloth at a share of its length, as a share of its chord. */
static double bulge(const sv_panel *panels, sv_seam_list list, double share) {
    const sv_mesh *mesh = panels[list.panel].mesh;
    sv_panel flat = {mesh, sv_transform_identity()};
    sv_vec3 start = sv_edge_list_point(&flat, &list.run, 0);
    sv_vec3 chord = vec3_sub(sv_edge_list_point(&flat, &list.run, list.run.count), start);
    const uint32_t *v = mesh->data.triangles[mesh->analysis.edges[list.run.first_edge].triangle].v;
    const sv_vec3 *vertices = mesh->data.vertices;
    sv_vec3 front = vec3_cross(vec3_sub(vertices[v[1]], vertices[v[0]]),
                               vec3_sub(vertices[v[2]], vertices[v[0]]));
    sv_vec3 outward;
    if (!vec3_normalize(vec3_cross(chord, front), &outward)) {
        return 0;
    }
    double height =
        vec3_dot(vec3_sub(sv_edge_list_point_at(&flat, &list.run, share), start), outward);
    return (list.run.reversed ? -height : height) / vec3_length(chord);
}

/* A sleeve's cap is a bell: it bulges out, and flattens toward both ends, as a bib does not. */
static bool is_sleeve_cap(const sv_panel *panels, sv_seam_list list) {
    double near_ends = bulge(panels, list, 0.1) + bulge(panels, list, 0.9);
    double at_quarters = bulge(panels, list, 0.25) + bulge(panels, list, 0.75);
    return bulge(panels, list, 0.5) > 0.04 && near_ends < 0.39 * at_quarters;
}

/* A join is judged by the two lists that end there, each directed toward it. */
typedef double end_measure(const sv_panel *panels, sv_seam_list list);

/* The length of the panel's next side, from corner to corner. */
static double border_beyond(const sv_panel *panels, sv_seam_list list) {
    const sv_panel *panel = &panels[list.panel];
    const sv_loop *loop = &panel->mesh->analysis.loops[list.run.loop];
    uint32_t last = sv_edge_list_edge(panel->mesh, &list.run, list.run.count - 1).id;
    uint32_t offset = last - loop->first_edge + (list.run.reversed ? loop->edge_count - 1 : 1);
    sv_place beyond = sv_place_on_edge(loop->first_edge + offset % loop->edge_count, 0.5);
    sv_status status =
        sv_edge_list_side(panel, beyond, SV_DEFAULT_CORNER_ANGLE, false, &list.run, NULL);
    return status == SV_OK ? length_of(panels, list) : 0;
}

/* An armhole is scooped deepest toward the underarm. */
static double scoop_toward_end(const sv_panel *panels, sv_seam_list list) {
    return bulge(panels, list, 0.25) - bulge(panels, list, 0.75);
}

static double measure_join(const ordering *side, uint32_t join, end_measure *measure) {
    sv_seam_list before = list_at(side, join + side->given.list_count - 1);
    sv_seam_list after =
        sv_seam_list_directed(side->panels, list_at(side, join), !side->with_winding);
    return measure(side->panels, before) + measure(side->panels, after);
}

/* Opens the side at the join that measures most, if every other is below it by both margins. */
static bool open_at_clear_best(ordering *side, end_measure *measure, double factor, double margin) {
    double best = -INFINITY;
    double second = -INFINITY;
    uint32_t best_join = 0;
    for (uint32_t join = 0; join < side->given.list_count; join++) {
        double value = measure_join(side, join, measure);
        second = fmax(second, fmin(best, value));
        if (value > best) {
            best = value;
            best_join = join;
        }
    }
    bool is_clear = best > factor * second + margin;
    side->opening = is_clear ? best_join : side->opening;
    return is_clear;
}

/* A tube's seam continues the longest seam that runs into its ring. A sleeve's ends therefore go
 * to the underarm, whichever of the shoulder and the side has been sewn so far. */
static void open_for_one_list(ordering *side, sv_seam_list opposite) {
    bool is_armhole = is_sleeve_cap(side->panels, opposite);
    if ((is_armhole || is_ring(side)) &&
        !open_at_clear_best(side, border_beyond, CLEARLY_LONGER, 0) && is_armhole) {
        open_at_clear_best(side, scoop_toward_end, 1, 0.04);
    }
}

/* Opening a ring that is sewn to several lists */

/* The share of the side that comes before one of its given lists. */
static double share_before(const ordering *side, uint32_t opening, uint32_t list) {
    double length = 0;
    for (uint32_t i = opening; side->order[i % side->given.list_count] != list; i++) {
        length += length_of(side->panels, list_at(side, i));
    }
    return length / side->length;
}

/* Brings `list` across from the share `wanted`. */
static void open_to_face(ordering *side, uint32_t list, double wanted) {
    double least = INFINITY;
    for (uint32_t join = 0; join < side->given.list_count; join++) {
        double miss = fabs(share_before(side, join, list) - wanted);
        if (miss < least) {
            least = miss;
            side->opening = join;
        }
    }
}

/* `firsts` are the lists that are meant to meet. */
static void choose_openings(ordering sides[2], const uint32_t firsts[2]) {
    for (int i = 1; i >= 0; i--) {
        ordering *side = &sides[i];
        const ordering *other = &sides[1 - i];
        if (side->given.list_count == 1) {
            continue;
        }
        if (other->given.list_count == 1) {
            open_for_one_list(side, other->given.lists[0]);
        } else if (is_ring(side)) {
            open_to_face(side, firsts[i], share_before(other, other->opening, firsts[1 - i]));
        }
    }
}

/* The whole */

static sv_status link_side(const sv_garment *garment, uint32_t seam, int index, bool from_last,
                           sv_job *job, ordering *side, sv_error *error) {
    side->links = array_of_zeros(side->given.list_count, sizeof *side->links);
    side->order = array_of_none(side->given.list_count);
    if (side->links == NULL || side->order == NULL ||
        !sv_side_find_links(garment, seam, index, side->with_winding, job, side->links)) {
        return job_fail(job, error);
    }
    chain_lists(side, from_last);
    open_at_widest_gap(side);
    return SV_OK;
}

static void write_side(const ordering *side, bool from_last, sv_ordered_list *lists) {
    uint32_t count = side->given.list_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = side->order[(side->opening + i) % count];
        bool has_winding = runs_with_winding(side->panels, &side->given.lists[index]);
        lists[from_last ? count - 1 - i : i] =
            (sv_ordered_list){index, (has_winding != side->with_winding) != from_last};
    }
}

static sv_status check_garment(const sv_garment *garment, uint32_t seam, sv_error *error) {
    sv_status status = sv_garment_check_seam(garment, seam, NULL, error);
    for (uint32_t i = 0; status == SV_OK && i < garment->seam_count; i++) {
        status = sv_seam_check(garment->panels, garment->panel_count, &garment->seams[i], error);
    }
    return status;
}

sv_status sv_seam_order(const sv_garment *garment, uint32_t seam, sv_job *job,
                        sv_ordered_list *lists, bool *flip, sv_error *error) {
    sv_status status = check_garment(garment, seam, error);
    if (status != SV_OK) {
        return status;
    }
    job_start_query(job);
    const sv_seam *given = &garment->seams[seam];
    const sv_panel *panels = garment->panels;
    ordering sides[] = {{.panels = panels, given->a, usual_direction(panels, given->a)},
                        {.panels = panels, given->b, usual_direction(panels, given->b)}};
    /* With several lists on both sides, b is ordered from the end that meets a's start. */
    bool are_several = given->a.list_count > 1 && given->b.list_count > 1;
    bool from_last = are_several && given->flip;
    sides[1].with_winding = are_several ? !sides[0].with_winding : sides[1].with_winding;
    for (int i = 0; status == SV_OK && i < 2; i++) {
        status = link_side(garment, seam, i, i == 1 && from_last, job, &sides[i], error);
    }
    if (status == SV_OK) {
        choose_openings(sides, (uint32_t[]){0, from_last ? given->b.list_count - 1 : 0});
        write_side(&sides[0], false, lists);
        write_side(&sides[1], from_last, lists + given->a.list_count);
        *flip = from_last || sides[0].with_winding == sides[1].with_winding;
    }
    for (int i = 0; i < 2; i++) {
        free(sides[i].links);
        free(sides[i].order);
    }
    return status;
}

bool sv_seam_sides_are_directed(const sv_panel *panels, const sv_seam *seam) {
    const sv_seam_side sides[] = {seam->a, seam->b};
    for (const sv_seam_side *side = sides; side < sides + 2; side++) {
        for (uint32_t i = 1; i < side->list_count; i++) {
            if (runs_with_winding(panels, &side->lists[i]) !=
                runs_with_winding(panels, side->lists)) {
                return false;
            }
        }
    }
    return true;
}
