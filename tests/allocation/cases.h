/* The parts of the sweep. They are one program, so that one trace covers all. */
#ifndef TESTS_ALLOCATION_CASES_H
#define TESTS_ALLOCATION_CASES_H

#include "support/suite.h"

void add_drape_sweeps(TCase *tests);
void add_dxf_sweeps(TCase *tests);
void add_format_sweeps(TCase *tests);
void add_mannequin_sweeps(TCase *tests);
void add_mesh_sweeps(TCase *tests);
void add_pattern_assembly_sweeps(TCase *tests);
void add_region_sweeps(TCase *tests);
void add_piece_sweeps(TCase *tests);
void add_placing_sweeps(TCase *tests);
void add_request_sweeps(TCase *tests);
void add_seam_sweeps(TCase *tests);

#endif
