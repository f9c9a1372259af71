/* Decimal commas, as printf writes them in many locales. A number is read with its comma at once,
 * and the file is refused at the end if its numbers together have a second reading. */
#ifndef SELVAGE_DECIMAL_MARKS_H
#define SELVAGE_DECIMAL_MARKS_H

#include "formats/text/source.h"

/* What the numbers of a file have shown so far. It starts zeroed. */
struct sv_decimal_marks {
    sv_span first_point, first_comma; /* the first number with each mark; empty before it */
    bool has_certain_comma;           /* one that cannot separate thousands, as in 0,500 or 1,5 */
};

/* Like sv_double_from_text, but also reads a decimal comma between digits, and notes the mark. */
size_t sv_decimal_from_text(sv_span text, sv_decimal_marks *marks, double *value);

/* SV_INVALID_MESH when commas are mixed with points, or could all separate thousands. */
sv_status sv_check_decimal_marks(const sv_source *source, const sv_decimal_marks *marks);

#endif
