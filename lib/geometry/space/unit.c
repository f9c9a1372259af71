#include <selvage/unit.h>

#include <string.h>

static const struct {
    const char *name;
    double metres;
} UNITS[] = {
    [SV_UNIT_NONE] = {NULL, 0},          [SV_UNIT_METRE] = {"m", 1},
    [SV_UNIT_CENTIMETRE] = {"cm", 0.01}, [SV_UNIT_MILLIMETRE] = {"mm", 0.001},
    [SV_UNIT_INCH] = {"in", 0.0254},
};

enum {
    UNIT_COUNT = sizeof UNITS / sizeof *UNITS
};

const char *sv_unit_name(sv_unit unit) {
    return (unsigned)unit < UNIT_COUNT ? UNITS[unit].name : NULL;
}

sv_unit sv_unit_from_name(const char *name) {
    for (int unit = SV_UNIT_METRE; unit < UNIT_COUNT; unit++) {
        if (strcmp(name, UNITS[unit].name) == 0) {
            return (sv_unit)unit;
        }
    }
    return SV_UNIT_NONE;
}

double sv_unit_metres(sv_unit unit) {
    return (unsigned)unit < UNIT_COUNT ? UNITS[unit].metres : 0;
}
