/* The names and the "Key: value" texts of a DXF file. */
#ifndef SELVAGE_DXF_TEXTS_H
#define SELVAGE_DXF_TEXTS_H

#include "formats/patterns/dxf/file.h"

sv_span sv_dxf_trim(sv_span text);

/* Orders names without regard to the case of ASCII letters. Only their first 255 bytes count. */
int sv_dxf_compare_names(sv_span a, sv_span b);

/* The first value that a text among `entities` gives to `key`; empty without one. `key` is in lower
 * case and has no spaces, and matches any case and spacing. */
sv_span sv_dxf_value(const sv_array *entities, const char *key);

/* The same for a text about the whole style, which may stand in model space or in any block. */
sv_span sv_dxf_style_value(const dxf_file *file, const char *key);

/* Makes a malloc'ed copy in UTF-8, with the \U+XXXX escapes resolved. */
sv_status sv_dxf_copy_name(const dxf_file *file, sv_span name, char **copy);

#endif
