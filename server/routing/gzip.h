/* Compressed bodies, in both directions. */
#ifndef SERVER_GZIP_H
#define SERVER_GZIP_H

#include "base/task.h"
#include "routing/message.h"

/* Whether the request names a Content-Encoding that has to be undone. */
bool gzip_request_is_encoded(const request *request);

/* Decompresses the body, up to the request's `max_body_bytes`. Free `body` even after a failure. */
bool gzip_decode_request(const request *request, task *task, buffer *body);

bool gzip_is_accepted(const request *request);

/* Compresses a large text answer if the client accepts gzip. When memory runs out, the answer stays
 * uncompressed. */
void gzip_encode_response(const request *request, response *response);

#endif
