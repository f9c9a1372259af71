#include "handlers/pages/web_bundle.h"

#include "base/embed.h"

#include <stdlib.h>
#include <string.h>

EMBED_FILE(archive, "build/web/bundle")

static const char *take_bytes(sv_span *rest, size_t size) {
    const char *start = rest->start;
    *rest = (sv_span){start + size, rest->size - size};
    return start;
}

static const char *take_text(sv_span *rest) {
    return take_bytes(rest, strlen(rest->start) + 1);
}

bool web_bundle_find(const char *name, web_file *file) {
    sv_span rest = archive();
    while (rest.size > 0) {
        const char *entry_name = take_text(&rest);
        file->content_type = take_text(&rest);
        file->hash = take_text(&rest);
        file->plain.size = strtoul(take_text(&rest), NULL, 10);
        file->packed.size = strtoul(take_text(&rest), NULL, 10);
        file->plain.start = take_bytes(&rest, file->plain.size);
        file->packed.start = take_bytes(&rest, file->packed.size);
        if (strcmp(entry_name, name) == 0) {
            return true;
        }
    }
    return false;
}
