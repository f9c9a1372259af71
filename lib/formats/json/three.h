/* What three.js's toJSON() methods write. */
#ifndef SELVAGE_THREE_H
#define SELVAGE_THREE_H

#include "formats/json/json_value.h"
#include "formats/read/builder.h"

/* Whether `root` is a geometry, object or scene of three.js, readable or not. */
bool sv_three_detect(sv_span root);

sv_status sv_three_read(const sv_source *source, sv_span root, sv_builder *builder);

/* Gives `take` the first three numbers of each item of a BufferAttribute, plain or interleaved,
 * as three.js reads them. `data` is the geometry's member of that name. */
sv_status sv_three_read_attribute(const sv_source *source, sv_span data, const char *name,
                                  sv_span value, sv_json_vector_taker *take, void *context);

/* Adds a part for each group, once the builder has all triangles. Groups may overlap, to draw a
 * face twice, or split a triangle. Parts may not, so such groups give none. */
sv_status sv_three_read_groups(sv_span groups, sv_builder *builder);

#endif
