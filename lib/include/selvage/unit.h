/* Units of length. */
#ifndef SELVAGE_UNIT_H
#define SELVAGE_UNIT_H

#include <selvage/base.h>

typedef enum sv_unit {
    SV_UNIT_NONE,
    SV_UNIT_METRE,
    SV_UNIT_CENTIMETRE,
    SV_UNIT_MILLIMETRE,
    SV_UNIT_INCH,
} sv_unit;

/* "m", "cm", "mm" or "in"; NULL for SV_UNIT_NONE. */
SV_API const char *sv_unit_name(sv_unit unit);

/* SV_UNIT_NONE for any other name. */
SV_API sv_unit sv_unit_from_name(const char *name);

/* The unit's length in metres; 0 for SV_UNIT_NONE. */
SV_API double sv_unit_metres(sv_unit unit);

#endif
