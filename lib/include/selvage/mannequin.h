/* A shop's mannequin, made from a few measurements. The same measurements give the same bits on
 * every machine. */
#ifndef SELVAGE_MANNEQUIN_H
#define SELVAGE_MANNEQUIN_H

#include <selvage/mesh.h>
#include <selvage/unit.h>

/* A girth is the length of the trunk's outline in a level plane. Later releases add measurements.
 */
typedef enum sv_measurement {
    SV_MEASUREMENT_HEIGHT, /* 100 to 230 cm; 172 by default */
    SV_MEASUREMENT_CHEST,  /* the girth at 72% of the height; by default 96/172 of the height */
    SV_MEASUREMENT_WAIST,  /* at 62%; 78/172 */
    SV_MEASUREMENT_HIPS,   /* at 51%; 98/172 */
} sv_measurement;

typedef struct sv_mannequin_options sv_mannequin_options;

/* The measurements and the mesh are in `unit`. SV_UNIT_NEEDED for SV_UNIT_NONE. */
SV_API sv_status sv_mannequin_options_create(sv_unit unit, sv_mannequin_options **options,
                                             sv_error *error);

/* `options` may be NULL. */
SV_API void sv_mannequin_options_destroy(sv_mannequin_options *options);

/* SV_INVALID_ARGUMENT, with nothing changed, for an unknown measurement or a length that is not
 * finite and above 0. */
SV_API sv_status sv_mannequin_options_set(sv_mannequin_options *options, sv_measurement measurement,
                                          double length, sv_error *error);

/* One closed surface, symmetric about x = 0, that stands on y = 0 and faces +z, with its arms 45
 * degrees out. All mannequins of a release have the same triangles. Hand `data` to sv_mesh_adopt or
 * sv_mesh_data_free.
 *
 * SV_INVALID_ARGUMENT for a height out of range, or for a girth that is not from 0.75 to 1.5 times
 * its default at that height. */
SV_API sv_status sv_mannequin_generate(const sv_mannequin_options *options, sv_mesh_data *data,
                                       sv_error *error);

#endif
