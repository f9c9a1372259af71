/* Compressed bodies, in both directions. */
#ifndef SERVER_GZIP_H
#define SERVER_GZIP_H

#include "base/task.h"
#include "routing/message.h"

/* Whether the request names a Content-Encoding that has to be undone. */
bool gzip_request_is_encoded(const request *request);

/* Unpacks such a request's body, up to its `max_body_bytes`. Free `body` even after a failure. */
bool gzip_decode_request(const request *request, task *task, buffer *body);

bool gzip_is_accepted(const request *request);

/* Packs a large text answer for a client that accepts that. Short of memory, it stays as it is. */
void gzip_encode_response(const request *request, response *response);

#endif
