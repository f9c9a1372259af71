/* Well-known files that cannot be read, refused by name. */
#ifndef SELVAGE_FOREIGN_H
#define SELVAGE_FOREIGN_H

#include "formats/text/source.h"

/* SV_UNKNOWN_FORMAT, saying what the file is and what to send instead; SV_OK for any other. */
sv_status sv_refuse_foreign(const sv_source *source);

#endif
