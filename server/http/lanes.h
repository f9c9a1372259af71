/* The two pools of workers: their sizes, each client's share, and whose share a request uses. */
#ifndef SERVER_LANES_H
#define SERVER_LANES_H

#include "http/workers.h"
#include "routing/router.h"

/* For a daemon with so many I/O threads. */
workers_options short_lane_options(unsigned threads, unsigned max_queued);
workers_options long_lane_options(unsigned threads, unsigned max_queued);

/* How many threads a long request may borrow while it is the only one. */
unsigned long_lane_helper_count(unsigned threads, unsigned cpus);

/* Sets the tenant, the caller and the kind of an admitted request's job in the lane of `pace`. */
void lanes_assign_request(job *job, const request *request, pace pace);

/* The same for looking up a token, whose tenant is not known yet. */
void lanes_assign_token_lookup(job *job);

#endif
