#include "allocation/cases.h"

void add_tests(TCase *tests) {
    add_drape_sweeps(tests);
    add_dxf_sweeps(tests);
    add_format_sweeps(tests);
    add_mannequin_sweeps(tests);
    add_mesh_sweeps(tests);
    add_pattern_assembly_sweeps(tests);
    add_region_sweeps(tests);
    add_piece_sweeps(tests);
    add_placing_sweeps(tests);
    add_request_sweeps(tests);
    add_seam_sweeps(tests);
}
