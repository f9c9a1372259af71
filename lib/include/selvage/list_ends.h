/* Putting the ends of edge lists exactly where they are meant. In each function, `others` are lists
 * of the same panel that pass sv_edge_list_check, and may be NULL if there are none. */
#ifndef SELVAGE_LIST_ENDS_H
#define SELVAGE_LIST_ENDS_H

#include <selvage/carry.h>
#include <selvage/pick.h>

typedef struct sv_edge_lists {
    const sv_edge_list *lists;
    uint32_t count;
} sv_edge_lists;

typedef enum sv_landmark {
    SV_LANDMARK_NONE,
    SV_LANDMARK_CORNER,
    SV_LANDMARK_NOTCH,
    SV_LANDMARK_LIST_END,
} sv_landmark;

/* Moves a cursor's snap along its loop, by at most `pixels` on the screen, onto the nearest end of
 * another list, or failing that onto the nearest notch or corner. `panel` is the snap's, `marks`
 * is its mesh, and `query` made the cursor. Does nothing without a snap or `max_pixels`. */
SV_API sv_landmark sv_cursor_pull(const sv_panel *panel, const sv_marked_mesh *marks,
                                  sv_edge_lists others, const sv_pick_query *query, double pixels,
                                  sv_cursor *cursor);

/* The three below fail with SV_NOT_CONTIGUOUS when `others` leave nothing free there. A failure
 * leaves the list as it was. */

/* Cuts a list down to the part round a place on it that no other list covers. */
SV_API sv_status sv_edge_list_keep_free_part(const sv_mesh *mesh, sv_place place,
                                             sv_edge_lists others, sv_edge_list *list,
                                             sv_error *error);

/* Ends a list where it first meets another. If that leaves nothing, and the other way round the
 * loop to its end is wholly free, the list goes that way. */
SV_API sv_status sv_edge_list_avoid(const sv_mesh *mesh, sv_edge_lists others, sv_edge_list *list,
                                    sv_error *error);

/* Moves a list's end to a place on its loop, the nearer way, but not into another list. The start
 * stays: an end that goes back past it turns the list round, and one that comes right round to it
 * closes the list. An empty list starts at the place, and takes the rest of its edge. A place on
 * another loop is SV_NOT_CONTIGUOUS too. Takes time in the loop's edges. */
SV_API sv_status sv_edge_list_move_end(const sv_panel *panel, sv_place place, sv_edge_lists others,
                                       sv_edge_list *list, sv_error *error);

/* Three points of mesh space that tell a list without edge ids: its start, the point a third along
 * it, and its end. */
SV_API void sv_edge_list_waypoints(const sv_mesh *mesh, const sv_edge_list *list,
                                   sv_vec3 waypoints[3]);

/* Keeps `list` if it is valid and has these waypoints, and otherwise replaces it with the list that
 * has. SV_NO_CORRESPONDENCE if there is none, to within 1e-5 of the mesh's size. */
SV_API sv_status sv_edge_list_restore(const sv_mesh *mesh, const sv_vec3 waypoints[3],
                                      sv_edge_list *list, sv_error *error);

#endif
