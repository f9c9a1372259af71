/* An answer that is sent line by line, while a worker is still making it.
 *
 * The worker and the connection's I/O thread share the stream. It holds one line at a time, so the
 * worker never waits for the client, and a slow client gets fewer lines. The connection is
 * suspended whenever there is nothing to send. */
#ifndef SERVER_STREAM_H
#define SERVER_STREAM_H

#include "http/watchdog.h"
#include "routing/message.h"

#include <microhttpd.h>

typedef struct stream stream;

/* For a request that is about to be suspended and handed to a worker. Sets its `lines`. The worker
 * may outlast the connection, so the request's strings are replaced by copies that the stream owns.
 * NULL when memory runs out. */
stream *stream_create(request *request, struct MHD_Connection *connection, watch *watch);

/* The next three take a NULL stream too. */

void stream_destroy(stream *stream);

/* Whether a line has been sent. Until then the request may still get an ordinary answer. */
bool stream_has_begun(stream *stream);

/* The memory that the worker has allocated for lines. For the worker. */
size_t stream_capacity(const stream *stream);

/* The rest are for a stream that has begun. */

/* The MHD_ContentReaderCallback. */
ssize_t stream_read(void *context, uint64_t position, char *piece, size_t room);

bool stream_is_closed(stream *stream);

/* The worker calls the first when it has done, and the I/O thread the second when the request has
 * ended. The later of the two gets true, and must clean up. The earlier must not touch the request
 * again. `last_line` must last as long as the stream. */
bool stream_finish(stream *stream, const buffer *last_line);
bool stream_close(stream *stream);

#endif
