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
} reply;

/* The reply and its response must last until the request has ended. */
enum MHD_Result reply_queue(reply *reply, struct MHD_Connection *connection);

#endif
