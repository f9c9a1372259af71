/* What three.js's toJSON() methods write. */
#ifndef SELVAGE_THREE_H
#define SELVAGE_THREE_H

#include "formats/json/json_value.h"
#include "formats/read/builder.h"

/* Whether `root` is a geometry, object or scene of three.js, readable or not. */
bool sv_three_detect(sv_span root);

sv_status sv_three_read(const sv_source *source, sv_span root, sv_builder *builder);

#endif
