/* The table of item kinds: all that the code for copying, comparing, counting and deleting a
 * session's items needs to know about each kind. */
#ifndef SERVER_ITEM_KINDS_H
#define SERVER_ITEM_KINDS_H

#include "model/model.h"

/* Lays out an item's variable-length arrays, one after another. */
typedef struct array_packer {
    char *memory; /* aligned for a double, or NULL to measure without copying */
    size_t size;  /* of the arrays so far, in bytes */
} array_packer;

typedef struct item_kind_info {
    const char *noun; /* for messages */
    const char *plural;
    uint32_t limit; /* in one session */

    /* Compares the values of two items of this kind, and ignores their names. */
    bool (*equals)(const item *a, const item *b);

    /* Each of the rest is NULL for a kind that has no such thing. */

    /* Copies the item's arrays into the packer, and points the item at the copies. */
    void (*pack_arrays)(item *item, array_packer *packer);

    /* The id of the mesh that cannot be deleted while the item exists, in the session or in its
     * history. It points into the item. */
    const char *(*held_mesh)(const item *item);

    /* Whether `user`, of this kind, depends on `used`, of any kind. */
    bool (*refers_to)(const item *user, const item *used);
} item_kind_info;

/* `kind` is below ITEM_KIND_COUNT. */
const item_kind_info *item_kind_describe(item_kind kind);

/* An item with a zeroed value. */
item item_named(item_kind kind, const char *name);

bool matrices_equal(const double a[16], const double b[16]);

bool runs_equal(const sv_edge_list *a, const sv_edge_list *b);

#endif
