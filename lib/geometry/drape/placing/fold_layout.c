/* The pieces are laid one by one, each where its stitches best meet those already laid. A piece can
 * go to the front, to the back or, if it is a tube, to both. A beam search keeps the best few
 * layouts at each step, since the number of all layouts doubles with each piece. */
#include "geometry/drape/placing/fold_layout.h"

#include "geometry/drape/base/primitives.h"

/* Imbalance only breaks ties: one straight seam fits as well folded as lying open. */
static const double OVERLAP_WEIGHT = 4;
static const double IMBALANCE_WEIGHT = 0.2;

/* The beam narrows for many pieces, to keep to about this many comparisons of two. */
static const double SEARCH_WORK = 4e6;
static const double WIDEST_BEAM = 256;

enum {
    MOST_POSES = 4
};

typedef struct laid_piece {
    sv_flat_pose pose;
    sv_vec2 min, max;
} laid_piece;

/* A layout of the beam, with one more piece. */
typedef struct candidate {
    laid_piece laid;
    uint32_t parent;
    uint32_t serial;  /* breaks ties, whatever qsort does */
    double cost;      /* a length */
    double imbalance; /* the front's area less the back's */
    double rank;
} candidate;

typedef struct search {
    sv_flat_layout *layout;
    uint32_t *order; /* of the pieces that are laid */
    uint32_t laid_count;
    bool *is_laid;
    uint32_t *holds; /* each piece's links to those that are laid */
    uint32_t width, beam_count;
    candidate *beam, *candidates;
    laid_piece *rows, *next_rows; /* for each layout of the beam, all pieces */
} search;

static sv_vec2 faced(const sv_flat_pose *pose, sv_vec2 at) {
    return (sv_vec2){pose->facing * (pose->is_doubled ? fabs(at.x) : at.x), at.y};
}

static sv_vec2 posed(const sv_flat_pose *pose, sv_vec2 at) {
    return vec2_add(pose->origin, turned_by(pose->turn, faced(pose, at)));
}

static bool is_in_front(const sv_flat_pose *pose, sv_vec2 at) {
    return pose->facing * (pose->is_doubled ? at.x : 1) > 0;
}

/* Sets the turn and slide that bring the piece's stitches nearest to their goals, by least squares.
 */
static void fit_pose(const search *search, const laid_piece *row, const sv_flat_piece *piece,
                     sv_flat_pose *pose) {
    sv_vec2 points = {0};
    sv_vec2 goals = {0};
    sv_vec2 turn = {0};
    double count = 0;
    for (uint32_t i = 0; i < piece->link_count; i++) {
        const sv_fold_link *link = &search->layout->links[piece->first_link + i];
        if (search->is_laid[link->to.piece]) {
            sv_vec2 point = faced(pose, link->from.at);
            sv_vec2 goal = posed(&row[link->to.piece].pose, link->to.at);
            points = vec2_add(points, point);
            goals = vec2_add(goals, goal);
            turn = vec2_add(turn, (sv_vec2){vec2_dot(point, goal), vec2_cross(point, goal)});
            count++;
        }
    }
    turn.x -= vec2_dot(points, goals) / count;
    turn.y -= vec2_cross(points, goals) / count;
    double length = vec2_length(turn);
    pose->turn = length > 0 ? vec2_scale(turn, 1 / length) : (sv_vec2){1, 0};
    pose->origin = vec2_scale(vec2_sub(goals, turned_by(pose->turn, points)), 1 / count);
}

/* A stitch from a tube's half to the other layer has to go round the tube. */
static double sum_gaps(const search *search, const laid_piece *row, const sv_flat_piece *piece,
                       const sv_flat_pose *pose) {
    double sum = 0;
    for (uint32_t i = 0; i < piece->link_count; i++) {
        const sv_fold_link *link = &search->layout->links[piece->first_link + i];
        if (!search->is_laid[link->to.piece]) {
            continue;
        }
        const sv_flat_pose *other = &row[link->to.piece].pose;
        sum += vec2_distance(posed(pose, link->from.at), posed(other, link->to.at));
        if (is_in_front(pose, link->from.at) != is_in_front(other, link->to.at)) {
            sum += pose->is_doubled ? fabs(link->from.at.x) : 0;
            sum += other->is_doubled ? fabs(link->to.at.x) : 0;
        }
    }
    return sum;
}

static laid_piece lay(const sv_flat_piece *piece, sv_flat_pose pose) {
    laid_piece laid = {pose, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int corner = 0; corner < 4; corner++) {
        sv_vec2 at = posed(&pose, (sv_vec2){corner & 1 ? piece->max.x : piece->min.x,
                                            corner & 2 ? piece->max.y : piece->min.y});
        laid.min = (sv_vec2){smaller(laid.min.x, at.x), smaller(laid.min.y, at.y)};
        laid.max = (sv_vec2){larger(laid.max.x, at.x), larger(laid.max.y, at.y)};
    }
    return laid;
}

/* The area that a piece's box shares with the others in its layer. */
static double sum_overlaps(const search *search, const laid_piece *row, const laid_piece *laid) {
    double sum = 0;
    for (uint32_t i = 0; i < search->laid_count && !laid->pose.is_doubled; i++) {
        const laid_piece *other = &row[search->order[i]];
        if (!other->pose.is_doubled && other->pose.facing == laid->pose.facing) {
            double width = smaller(laid->max.x, other->max.x) - larger(laid->min.x, other->min.x);
            double height = smaller(laid->max.y, other->max.y) - larger(laid->min.y, other->min.y);
            sum += larger(width, 0) * larger(height, 0);
        }
    }
    return sum;
}

static candidate try_pose(const search *search, uint32_t parent, const sv_flat_piece *piece,
                          uint32_t choice) {
    const sv_flat_layout *layout = search->layout;
    const laid_piece *row = search->rows + (size_t)parent * layout->piece_count;
    sv_flat_pose pose = piece->pose;
    if (piece->is_moved) {
        pose = (sv_flat_pose){.facing = choice % 2 == 0 ? 1 : -1, .is_doubled = choice >= 2};
        fit_pose(search, row, piece, &pose);
    }
    candidate next = search->beam[parent];
    next.laid = lay(piece, pose);
    next.parent = parent;
    next.serial = parent * MOST_POSES + choice;
    next.cost += sum_gaps(search, row, piece, &pose) +
                 OVERLAP_WEIGHT * sum_overlaps(search, row, &next.laid) / layout->size;
    next.imbalance += pose.is_doubled ? 0 : pose.facing * piece->area;
    next.rank = next.cost + IMBALANCE_WEIGHT * fabs(next.imbalance) / layout->size;
    return next;
}

static int compare_candidates(const void *first, const void *second) {
    const candidate *a = first;
    const candidate *b = second;
    int order = compare_numbers(a->rank, b->rank);
    return order != 0 ? order : compare_indices(a->serial, b->serial);
}

static void extend_beam(search *search, uint32_t index) {
    size_t row_size = search->layout->piece_count;
    sv_flat_piece *piece = &search->layout->pieces[index];
    piece->is_moved = search->holds[index] > 0;
    uint32_t held_choices = piece->is_tube ? MOST_POSES : 2;
    uint32_t count = 0;
    for (uint32_t parent = 0; parent < search->beam_count; parent++) {
        for (uint32_t choice = 0; choice < (piece->is_moved ? held_choices : 1); choice++) {
            search->candidates[count++] = try_pose(search, parent, piece, choice);
        }
    }
    qsort(search->candidates, count, sizeof *search->candidates, compare_candidates);
    search->beam_count = lower_of(count, search->width);
    laid_piece *rows = search->next_rows;
    for (uint32_t i = 0; i < search->beam_count; i++) {
        search->beam[i] = search->candidates[i];
        memcpy(rows + i * row_size, search->rows + search->beam[i].parent * row_size,
               row_size * sizeof *rows);
        rows[i * row_size + index] = search->beam[i].laid;
    }
    search->next_rows = search->rows;
    search->rows = rows;
}

/* The piece that is sewn most to those that are laid, or else the largest. */
static uint32_t choose_next(const search *search) {
    const sv_flat_piece *pieces = search->layout->pieces;
    uint32_t best = SV_NONE;
    for (uint32_t p = 0; p < search->layout->piece_count; p++) {
        if (!search->is_laid[p] &&
            (best == SV_NONE || search->holds[p] > search->holds[best] ||
             (search->holds[p] == search->holds[best] && pieces[p].area > pieces[best].area))) {
            best = p;
        }
    }
    return best;
}

static void lay_next(search *search) {
    uint32_t index = choose_next(search);
    extend_beam(search, index);
    search->is_laid[index] = true;
    search->order[search->laid_count++] = index;
    const sv_flat_piece *piece = &search->layout->pieces[index];
    for (uint32_t i = 0; i < piece->link_count; i++) {
        search->holds[search->layout->links[piece->first_link + i].to.piece]++;
    }
}

bool sv_flat_layout_fold(sv_flat_layout *layout, sv_pool *pool, sv_job *job) {
    size_t count = layout->piece_count;
    size_t width = (size_t)clamped(SEARCH_WORK / (double)(count * count), 1, WIDEST_BEAM);
    search search = {.layout = layout, .width = (uint32_t)width, .beam_count = 1};
    search.order = pool_take(pool, count, sizeof *search.order);
    search.is_laid = pool_take(pool, count, sizeof *search.is_laid);
    search.holds = pool_take(pool, count, sizeof *search.holds);
    search.beam = pool_take(pool, width, sizeof *search.beam);
    search.candidates = pool_take(pool, width * MOST_POSES, sizeof *search.candidates);
    search.rows = pool_take(pool, width * count, sizeof *search.rows);
    search.next_rows = pool_take(pool, width * count, sizeof *search.next_rows);
    if (pool->has_failed) {
        return false;
    }
    while (search.laid_count < count) {
        lay_next(&search);
        if (!job_advance(job, search.beam_count * count)) {
            return false;
        }
    }
    for (size_t p = 0; p < count; p++) {
        layout->pieces[p].pose = search.rows[p].pose;
    }
    return true;
}
