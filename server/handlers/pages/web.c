/* The workbench, the API viewer, and the files that they load. */
#include "base/embed.h"
#include "handlers/call/caching.h"
#include "handlers/handlers.h"
#include "handlers/pages/web_bundle.h"
#include "routing/gzip.h"
#include "routing/url.h"

/* These two need no bundling, so every build has them. */
EMBED_FILE(unbundled_page, "server/web/unbundled.html")
EMBED_FILE(favicon, "server/web/favicon.svg")

/* Style sheets hold their icons as data: addresses, and the viewer shows answers from blob: ones.
 * 'wasm-unsafe-eval' lets the workbench compile WebAssembly; it does not allow eval. */
static const char CONTENT_SECURITY_POLICY[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

static void add_safety_headers(response *response) {
    response_add_header(response, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
    response_add_header(response, "X-Content-Type-Options", "nosniff");
}

static bool answer_embedded(call *call, const char *content_type, sv_span bytes) {
    add_safety_headers(call->response);
    return caching_answer_constant(call, content_type, bytes);
}

static bool answer_bundled(call *call, const web_file *file) {
    response *response = call->response;
    add_safety_headers(response);
    caching_answered(call, file->hash);
    response->content_type = file->content_type;
    response->encoding_is_settled = true;
    sv_span bytes = file->plain;
    if (gzip_is_accepted(call->request)) {
        response_add_header(response, "Content-Encoding", "gzip");
        bytes = file->packed;
    }
    buffer_append(call->out, bytes.start, bytes.size);
    return true;
}

static bool answer_page(call *call, const char *name) {
    web_file file;
    if (!web_bundle_find(name, &file)) {
        return answer_embedded(call, "text/html; charset=utf-8", unbundled_page());
    }
    return answer_bundled(call, &file);
}

bool handle_workbench(call *call) {
    return answer_page(call, "workbench.html");
}

bool handle_docs(call *call) {
    return answer_page(call, "docs.html");
}

bool handle_asset(call *call) {
    char name[NAME_SIZE];
    if (url_decode(call->request->parameters[0], name, sizeof name)) {
        if (strcmp(name, "favicon.svg") == 0) {
            return answer_embedded(call, "image/svg+xml", favicon());
        }
        /* A page's relative addresses would be wrong from here. */
        web_file file;
        if (strstr(name, ".html") == NULL && web_bundle_find(name, &file)) {
            return answer_bundled(call, &file);
        }
    }
    return FAIL(call->fault, FAULT_NOT_FOUND, "the pages have no file of that name");
}
