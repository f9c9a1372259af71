/* The files that server/web/bundler made at build time. Its archive is a run of entries: name,
 * content type, hash, size and gzipped size, each as terminated text; then the bytes, and the
 * gzipped bytes. The archive is empty in a daemon that was built without Node. */
#ifndef SERVER_WEB_BUNDLE_H
#define SERVER_WEB_BUNDLE_H

#include <selvage/text.h>

#include <stdbool.h>

/* All of it is static. */
typedef struct web_file {
    const char *content_type;
    const char *hash;
    sv_span plain;
    sv_span packed;
} web_file;

bool web_bundle_find(const char *name, web_file *file);

#endif
