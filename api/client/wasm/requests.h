#ifndef WASM_REQUESTS_H
#define WASM_REQUESTS_H

#include "base/fault.h"

/* Makes the fault the answer that the host reads, and returns its HTTP status. */
unsigned answer_with_problem(const fault *fault);

#endif
