/* Draping: closing a garment's seams round a body, and letting the cloth settle. The same input
 * gives the same bits on every machine, and with any number of borrowed threads. */
#ifndef SELVAGE_DRAPE_H
#define SELVAGE_DRAPE_H

#include <selvage/seam_options.h>
#include <selvage/unit.h>

/* The limits of a fabric's properties, inclusive. */
#define SV_MIN_FABRIC_WEIGHT 5.0
#define SV_MAX_FABRIC_WEIGHT 5000.0
#define SV_MAX_FABRIC_STRETCH 1000.0
#define SV_MIN_BENDING_LENGTH 0.2
#define SV_MAX_BENDING_LENGTH 30.0
#define SV_MAX_FABRIC_FRICTION 2.0

/* A fabric, in the units of textile testing. */
typedef struct sv_fabric {
    double weight;         /* grams a square metre */
    double stretch;        /* percent, under a load of 100 N a metre of width; may be 0 */
    double bending_length; /* centimetres, by the cantilever test */
    double friction;       /* the coefficient against the body; may be 0 */
} sv_fabric;

/* The name of a preset, or NULL for an index beyond the last. The first is "cotton". */
SV_API const char *sv_fabric_name(uint32_t index);

/* False, with `fabric` untouched, for a name that no preset has. */
SV_API bool sv_fabric_from_name(const char *name, sv_fabric *fabric);

typedef enum sv_pin_hold {
    SV_PIN_PLACE,
    SV_PIN_HEIGHT,
} sv_pin_hold;

/* Is shown the draped mesh's vertices, in world space, as the cloth closes and settles. Each call
 * comes just before one of the job's callbacks. */
typedef void sv_preview_callback(void *context, const sv_vec3 *vertices, uint32_t count);

typedef struct sv_drape_options sv_drape_options;

/* By default the cloth is cotton, up is +y, and there is no body, pin or limit on triangles.
 * SV_UNIT_NEEDED for SV_UNIT_NONE. The setters that return a status give SV_INVALID_ARGUMENT for a
 * value that is out of range, and then change nothing. */
SV_API sv_status sv_drape_options_create(sv_unit unit, sv_drape_options **options, sv_error *error);

/* `options` may be NULL. */
SV_API void sv_drape_options_destroy(sv_drape_options *options);

/* The body need not be closed or wound one way. Its mesh must outlive the options. */
SV_API void sv_drape_options_set_body(sv_drape_options *options, const sv_panel *body);

/* Against gravity; of any length but zero. */
SV_API sv_status sv_drape_options_set_up(sv_drape_options *options, sv_vec3 up, sv_error *error);

/* For one panel or, with SV_NONE, for all that have no fabric of their own. */
SV_API sv_status sv_drape_options_set_fabric(sv_drape_options *options, uint32_t panel,
                                             const sv_fabric *fabric, sv_error *error);

/* Holds a list's vertices where, or as high as, they are placed. */
SV_API sv_status sv_drape_options_add_pin(sv_drape_options *options, const sv_seam_list *list,
                                          sv_pin_hold hold, sv_error *error);

/* `seam_options` may be NULL, and must outlive the options. */
SV_API void sv_drape_options_set_seam_options(sv_drape_options *options,
                                              const sv_seam_options *seam_options);
SV_API void sv_drape_options_set_max_triangles(sv_drape_options *options, uint32_t count);
SV_API void sv_drape_options_set_preview(sv_drape_options *options, sv_preview_callback *callback,
                                         void *context);

/* A drape first finds its body's arms, and builds search trees over it. A prepared body has that
 * done once, and any number of drapes may use it at the same time, with the same results. */
typedef struct sv_drape_body sv_drape_body;

/* Prepares the options' body for their unit and up direction. The result needs neither the options
 * nor the mesh. `job` may be NULL. */
SV_API sv_status sv_drape_body_prepare(const sv_drape_options *options, sv_job *job,
                                       sv_drape_body **body, sv_error *error);

/* `body` may be NULL. */
SV_API void sv_drape_body_destroy(sv_drape_body *body);

/* The memory that it holds. */
SV_API size_t sv_drape_body_memory(const sv_drape_body *body);

/* Takes the place of the options' body, and must outlive them. A drape with another unit or up
 * direction than it was prepared for fails with SV_INVALID_ARGUMENT. */
SV_API void sv_drape_options_set_prepared_body(sv_drape_options *options,
                                               const sv_drape_body *body);

typedef struct sv_drape sv_drape;

/* Starts from the panels as placed, which is also their rest shape. Without a body or pins, the
 * garment is closed, weightless, and filled out. `job` may be NULL.
 *
 * Fails as sv_sew does, and with SV_INVALID_ARGUMENT for a pin or fabric on no panel, or for cloth
 * that is too large or small to be in this unit. A poor result is no failure: see its warnings. */
SV_API sv_status sv_drape_garment(const sv_garment *garment, const sv_drape_options *options,
                                  sv_job *job, sv_drape **drape, sv_error *error);

/* `drape` may be NULL. */
SV_API void sv_drape_destroy(sv_drape *drape);

/* All pointers below last as long as the drape. */

/* The garment's weld with its maps, at the draped positions. Its data may go to sv_mesh_adopt. */
SV_API sv_sewn *sv_drape_sewn(sv_drape *drape);

/* For each triangle, the largest strain of its edges. Strain is |length / rest length - 1|. */
SV_API const double *sv_drape_strains(const sv_drape *drape);

/* For each vertex, its distance from the body, which is negative inside. NULL without a body. */
SV_API const double *sv_drape_clearances(const sv_drape *drape);

/* The strain at a quantile from 0 to 1, over the three edges of every triangle. */
SV_API double sv_drape_strain_at(const sv_drape *drape, double quantile);

SV_API bool sv_drape_is_settled(const sv_drape *drape);
SV_API uint32_t sv_drape_count_inside_body(const sv_drape *drape);

/* The times that an edge passes through a triangle. */
SV_API uint32_t sv_drape_count_self_crossings(const sv_drape *drape);

/* The codes are "too_tight", "fell_off", "tangled", "not_settled" and "body_size". Later releases
 * add codes. An index must be below the count. */
SV_API uint32_t sv_drape_warning_count(const sv_drape *drape);
SV_API const char *sv_drape_warning_code(const sv_drape *drape, uint32_t index);
SV_API const char *sv_drape_warning_detail(const sv_drape *drape, uint32_t index);

/* The indices of the panels that a warning is about; there may be none. */
SV_API const uint32_t *sv_drape_warning_panels(const sv_drape *drape, uint32_t index,
                                               uint32_t *count);

#endif
