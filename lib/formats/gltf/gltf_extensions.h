/* The extensions that a glTF file may require. */
#ifndef SELVAGE_GLTF_EXTENSIONS_H
#define SELVAGE_GLTF_EXTENSIONS_H

#include "formats/gltf/gltf_document.h"

/* Whether the JSON string `name` is an extension that is read, or one that is safe to ignore. */
bool sv_gltf_supports_extension(sv_span name);

#endif
