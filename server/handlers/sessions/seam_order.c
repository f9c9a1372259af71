#include "handlers/sessions/seam_order.h"

#include "handlers/sessions/garment.h"
#include "handlers/sessions/lists.h"

#include <selvage/seam_options.h>

typedef struct seam_order {
    sv_ordered_list lists[2 * MAX_SIDE_LISTS];
    bool flip;
} seam_order;

static bool find_order(call *call, const sv_garment *garment, uint32_t seam, seam_order *order) {
    sv_job *job =
        call_expect_work(call, count_seam_edges(&garment->seams[seam])) ? call_job(call) : NULL;
    sv_error error;
    return job != NULL &&
           library_succeeded(call->fault,
                             sv_seam_order(garment, seam, job, order->lists, &order->flip, &error),
                             &error);
}

static bool has_several_lists(const seam_item *seam) {
    return seam->sides[0].count > 1 || seam->sides[1].count > 1;
}

static seam_side reorder_side(call *call, seam_side given, const sv_ordered_list *order) {
    seam_side side = {call_allocate(call, given.count, NAME_SIZE), given.count};
    for (uint32_t i = 0; call_ok(call) && i < side.count; i++) {
        memcpy(side.lists[i], given.lists[order[i].index], NAME_SIZE);
        if (order[i].reverse) {
            reverse_list(call, session_find(call->session, ITEM_LIST, side.lists[i]));
        }
    }
    return side;
}

bool order_seam(call *call, const char *name) {
    const item *stored = session_find(call->session, ITEM_SEAM, name);
    item seam = *stored;
    bool needs_others = has_several_lists(&seam.seam);
    uint32_t index = needs_others ? session_index_of(call->session, stored) : 0;
    sv_garment garment;
    seam_order order;
    bool is_copied = needs_others ? garment_from_session(call, NULL, &garment)
                                  : garment_of_new_seam(call, stored, &garment);
    if (!is_copied || !find_order(call, &garment, index, &order)) {
        return false;
    }
    seam_side *sides = seam.seam.sides;
    sides[0] = reorder_side(call, sides[0], order.lists);
    sides[1] = reorder_side(call, sides[1], order.lists + sides[0].count);
    seam.seam.flip = order.flip;
    return call_ok(call) && session_put(call->session, call->task, &seam);
}

static bool keeps_order(const sv_seam *seam, const seam_order *order) {
    uint32_t a_count = seam->a.list_count;
    for (uint32_t i = 0; i < a_count + seam->b.list_count; i++) {
        if (order->lists[i].index != (i < a_count ? i : i - a_count)) {
            return false;
        }
    }
    return true;
}

const bool *find_seams_out_of_order(call *call) {
    uint32_t count = session_count(call->session, ITEM_SEAM);
    bool *is_out_of_order = call_allocate(call, count, sizeof *is_out_of_order);
    sv_garment garment = {0};
    for (uint32_t i = 0; call_ok(call) && i < count; i++) {
        seam_order order;
        if (has_several_lists(&session_item_at(call->session, ITEM_SEAM, i)->seam) &&
            (garment.seams != NULL || garment_from_session(call, NULL, &garment)) &&
            find_order(call, &garment, i, &order)) {
            is_out_of_order[i] = !keeps_order(&garment.seams[i], &order);
        }
    }
    return call_ok(call) ? is_out_of_order : NULL;
}
