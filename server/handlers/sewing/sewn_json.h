/* A sewn mesh in JSON. */
#ifndef SERVER_SEWN_JSON_H
#define SERVER_SEWN_JSON_H

#include "base/json_writer.h"

#include <selvage/sew.h>

/* The members "vertices", "source_triangles" and "rest_lengths", for a result that has maps. */
void write_sewn_maps(buffer *out, const sv_garment *garment, const sv_sewn *sewn);

#endif
