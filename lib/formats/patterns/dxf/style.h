/* An AAMA or ASTM file, which holds one style: a block for each piece in each size. */
#ifndef SELVAGE_DXF_STYLE_H
#define SELVAGE_DXF_STYLE_H

#include "formats/patterns/dxf/file.h"

bool sv_dxf_is_style(const dxf_file *file);

/* Lists the sizes, and adds the pieces of the one that was asked for. */
sv_status sv_dxf_read_style(dxf_file *file, sv_drawing *drawing);

#endif
