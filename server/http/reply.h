/* Hands a response to libmicrohttpd. */
#ifndef SERVER_REPLY_H
#define SERVER_REPLY_H

#include "http/watchdog.h"
#include "routing/message.h"

#include <microhttpd.h>

typedef struct reply {
    const response *response;
    const char *request_id;
    watch *watch; /* records the progress of a large body */
    bool is_last; /* on its connection */

    /* For a body of unknown length, in place of the response's own; else NULL. */
    MHD_ContentReaderCallback read_body;
    void *body_context;
} reply;

/* Unless it has `read_body`, the reply and its response must last until the request has ended. */
enum MHD_Result reply_queue(reply *reply, struct MHD_Connection *connection);

/* Call this before resuming a connection that has yet to get its reply. */
void reply_keep_connection_open(struct MHD_Connection *connection, const watch *watch);

#endif
