/* Setting up seams, and measuring sewn meshes without the library's own topology. */
#ifndef TESTS_SEWN_H
#define TESTS_SEWN_H

#include <selvage/seam_options.h>

enum {
    TABLE_ROOM = 48,
    TABLE_NOTCHES = 4
};

typedef struct table_notches {
    sv_notch items[TABLE_NOTCHES];
    uint32_t count;
} table_notches;

/* A garment that owns its meshes and lists. Start with a zeroed one, and do not move it. */
typedef struct sewing_table {
    sv_panel panels[TABLE_ROOM];
    sv_seam seams[TABLE_ROOM];
    table_notches notches[TABLE_ROOM]; /* of each seam */
    sv_seam_list lists[TABLE_ROOM];
    sv_mesh *meshes[TABLE_ROOM];
    uint32_t panel_count, seam_count, list_count;
    sv_error error;
} sewing_table;

void table_clear(sewing_table *table);

/* Takes over `data`, and welds it exactly. */
void table_add_panel(sewing_table *table, sv_mesh_data data, sv_transform transform);

/* The panel of grid_data, stretched to `size` and moved to `x`. */
void table_add_grid(sewing_table *table, uint32_t columns, uint32_t rows, sv_vec2 size, double x);

/* A side of one list on the panel's first loop. Places count edges from the loop's start, and may
 * go on past its end. The list is reversed if `to` is below `from`. */
sv_seam_side table_side(sewing_table *table, uint32_t panel, double from, double to);

/* Appends a list to the side that was made last. */
void table_extend(sewing_table *table, sv_seam_side *side, uint32_t panel, double from, double to);

sv_seam *table_add_seam(sewing_table *table, sv_seam_side a, sv_seam_side b);

typedef struct table_span {
    uint32_t panel;
    double from, to;
} table_span;

/* A seam with one list on each side. */
sv_seam *table_join(sewing_table *table, table_span a, table_span b);

sv_garment table_garment(const sewing_table *table);

sv_status table_stitch(sewing_table *table, uint32_t seam, sv_stitching *stitching);

/* With maps. */
sv_status table_sew(sewing_table *table, sv_sew_method method, sv_sewn *sewn);

typedef struct sewn_measures {
    int euler;
    uint32_t components; /* joined by vertices */
    uint32_t inconsistent_edges;
    uint32_t crowded_edges; /* with three triangles or more */
    uint32_t opening_count;
    double openings[TABLE_ROOM];   /* their rest lengths, ascending */
    double panel_area, strip_area; /* at rest */
    double panel_rim;              /* the rest length of the open edges that are not a strip's */
} sewn_measures;

/* Fails the test for a twin, or a triangle that repeats a vertex. */
sewn_measures measure_sewn(const sv_sewn *sewn);

/* Two 6 by 6 panels of two columns, a unit apart, and a seam up the sides that face each other. */
sv_seam *table_add_pair(sewing_table *table, uint32_t left_rows, uint32_t right_rows);

/* For qsort. */
int compare_doubles(const void *left, const void *right);

/* Disjoint sets, where each root is its own parent. */
uint32_t root_of(const uint32_t *parents, uint32_t member);
void join_roots(uint32_t *parents, uint32_t a, uint32_t b);

#endif
