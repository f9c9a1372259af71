/* An import, as its steps hand it on: import_file.c reads the file and stores its pieces,
 * import_panels.c and import_seams.c put them into the session, and import.c runs and answers. */
#ifndef SERVER_IMPORT_H
#define SERVER_IMPORT_H

#include "handlers/call/call.h"

#include <selvage/io.h>
#include <selvage/pattern.h>
#include <selvage/pieces.h>

typedef struct import_options {
    sv_pattern_format pattern_format; /* both formats are unknown unless the query names one */
    sv_format mesh_format;
    sv_unit file_unit;
    char size[NAME_SIZE]; /* empty for the sample size */
    double spacing;       /* 0 for the default */
    bool use_cut_line;
    bool replace;
    bool keep;
} import_options;

typedef struct import_piece {
    char name[NAME_SIZE]; /* valid, and with room for a number */
    char mesh[MESH_ID_SIZE];
} import_piece;

typedef struct import_panel {
    uint32_t piece;
    sv_transform transform;
    char name[NAME_SIZE];
    bool replaces; /* a panel that the session has */
} import_panel;

typedef struct import {
    import_options options;
    sv_unit session_unit; /* when the import began */
    sv_unit unit;         /* of the pieces; SV_UNIT_NONE for a mesh that is taken as it is */

    const char *format;
    sv_pattern *pattern; /* one of these two is NULL */
    sv_pieces *mesh_pieces;

    import_piece *pieces;
    uint32_t piece_count;
    import_panel *panels; /* each piece's are together */
    uint32_t panel_count;
    const sv_seam *seams;
    uint32_t seam_count;
    uint32_t seams_left_out; /* because the session has sewn their borders already */
} import;

/* These two need no open session. */

/* Fills in all but the pieces' mesh ids and the panels' names. Call import_free afterwards,
 * whatever the outcome. */
bool import_read_file(call *call, import *import, sv_span file);

/* Stores the pieces as one temporary result of the session. */
bool import_store_pieces(call *call, import *import);

void import_free(import *import);

/* These work on the call's open session, in this order. The first only reads it. */

/* Names the panels, and fails with FAULT_TOO_LARGE if the session has no room for the import. */
bool import_plan_panels(call *call, import *import);

/* Removes the seams and lists that an earlier import made between the panels to be replaced. */
bool import_remove_old_seams(call *call, const import *import);

bool import_put_panels(call *call, const import *import);
bool import_put_seams(call *call, import *import);

/* Makes a valid name of any text, with room left for a number. */
void import_clean_name(const char *text, char name[NAME_SIZE]);

#endif
