/* The values that are stored: mesh records, and the named items of a session. */
#ifndef SERVER_MODEL_H
#define SERVER_MODEL_H

#include "base/caller.h"
#include "model/mesh_marks.h"

#include <selvage/edge_list.h>
#include <selvage/seam_options.h>
#include <selvage/unit.h>

/* Each counts a terminator. */
#define MESH_ID_SIZE 65 /* 64 lower-case hex digits */
#define NAME_SIZE 129

#define MAX_PANELS 256
#define MAX_LISTS 4096
#define MAX_SEAMS 2048
#define MAX_SIDE_LISTS 256 /* on one side of a seam */
#define MAX_SEAM_NOTCHES 256
#define MAX_UNDO_STEPS 100
#define MAX_RESULTS 16 /* the latest results of a session, whose meshes stay stored */

/* What is known of a mesh without loading it. */
typedef struct mesh_record {
    char id[MESH_ID_SIZE];
    char format[16];
    sv_weld weld;
    uint32_t vertex_count;
    uint32_t triangle_count;
    bool has_uv;
    sv_box bounds;
    double area;
    sv_topology topology;
    double crack_weld;
    sv_part *parts;
    uint32_t part_count;
    uint32_t t_junctions; /* counted when the mesh is first stored; 0 in a row of version 1 */
    mesh_marks *marks;    /* NULL unless the mesh is a piece of a pattern */

    /* These can change, so only a record that was just read from the store has them. */
    int64_t created_at_ms;
    bool kept;
} mesh_record;

/* Why a request wants a mesh stored. A mesh stays while it is kept, a session holds it, or it
 * belongs to one of a session's last MAX_RESULTS results. */
typedef struct mesh_claim {
    bool keep;
    const char *session; /* whose token may then use the mesh; may be NULL if `keep` is set */
    bool is_result;      /* of that session; required unless `keep` is set */

    /* Set by the store. All meshes that are stored with one claim count as one result. */
    int64_t result;
    bool displaced_result; /* an older result is no longer among the latest */
} mesh_claim;

typedef struct session_summary {
    char id[SESSION_ID_SIZE];
    uint64_t revision;
    int64_t expires_at_ms;
    int64_t stamp; /* unique to each stored change, because a restore makes revisions repeat */
} session_summary;

/* The numbers are stored, so a new kind goes last. It needs a row in model/item_kinds.c, and a
 * codec in store/encoding/session_encoding.c; the build fails without either. */
typedef enum item_kind {
    ITEM_PANEL,
    ITEM_LIST,
    ITEM_SEAM,
    ITEM_UNIT,        /* an item, so that undoing the import that set it also takes it away */
    ITEM_BODY,        /* named BODY_NAME, with a panel's value */
    ITEM_TABLE_PLACE, /* named as its panel, which may have none */
    ITEM_KIND_COUNT,
} item_kind;

#define BODY_NAME "body"

typedef struct panel_item {
    char mesh[MESH_ID_SIZE];
    sv_transform transform;
} panel_item;

typedef struct table_item {
    double matrix[16]; /* of a valid transform, which is mirrored if the panel's own is */
    bool placed;       /* the panel's own transform is a place in the world, not on the table */
    char imported_as[NAME_SIZE]; /* empty unless the panel has been renamed */
} table_item;

typedef struct list_item {
    char panel[NAME_SIZE];
    sv_edge_list run;
} list_item;

typedef struct seam_side {
    char (*lists)[NAME_SIZE];
    uint32_t count;
} seam_side;

/* Whether a seam's notches are its panels' marked ones. The numbers are stored. */
typedef enum mark_rule {
    MARKS_IGNORED,
    MARKS_REQUIRED,
    MARKS_IF_PAIRED,
} mark_rule;

typedef struct seam_item {
    seam_side sides[2];
    bool flip;
    double length_tolerance;
    sv_notch *notches;
    uint32_t notch_count;
    mark_rule marks; /* `notch_count` is 0 unless they are ignored */
} seam_item;

typedef struct item {
    item_kind kind;
    char name[NAME_SIZE];
    union {
        panel_item panel;
        table_item table;
        list_item list;
        seam_item seam;
        sv_unit unit;
    };
} item;

#endif
