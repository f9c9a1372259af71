/* A short cut through the lines that make up nearly all of an OBJ: vertices, UVs, and small faces
 * of what is already known, with single spaces and nothing after them.
 *
 * It judges nothing. Any other line is left whole to the reader, which knows all the rules. */
#ifndef SELVAGE_OBJ_PLAIN_H
#define SELVAGE_OBJ_PLAIN_H

#include "formats/read/builder.h"
#include "formats/text/scanner.h"

/* Adds lines from the scanner's place, and stops at the start of the first that is not plain, or
 * that the builder fails on. */
sv_status sv_obj_read_plain_lines(sv_scanner *scanner, sv_builder *builder);

#endif
