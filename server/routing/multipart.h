/* The one file in an upload's body, found in place. libmicrohttpd's form reader is not used: it
 * needs a connection, and would copy the file. */
#ifndef SERVER_MULTIPART_H
#define SERVER_MULTIPART_H

#include "base/fault.h"
#include "routing/message.h"

/* A body that is no form (RFC 7578) is the file itself, whatever its Content-Type says. */
bool multipart_find_file(const request *request, sv_span *file, fault *fault);

#endif
