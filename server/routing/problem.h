/* Faults as RFC 9457 problems. */
#ifndef SERVER_PROBLEM_H
#define SERVER_PROBLEM_H

#include "base/fault.h"
#include "routing/message.h"

/* Replaces whatever `response` holds. */
void problem_render(const fault *fault, response *response);

#endif
