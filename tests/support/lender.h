/* A lender of threads for the library's tests. */
#ifndef TESTS_LENDER_H
#define TESTS_LENDER_H

#include <selvage/job.h>

enum {
    MAX_LENT_THREADS = 8
};

/* When the helpers do their work. A result may depend on none of these. */
typedef enum helper_timing {
    HELPERS_ALONGSIDE, /* the caller begins once they are all running */
    HELPERS_LATE,      /* they begin when the caller's work has returned */
} helper_timing;

typedef struct test_lender {
    unsigned helper_count; /* the most that it lends, up to MAX_LENT_THREADS */
    helper_timing timing;
    unsigned loans; /* counted up */
} test_lender;

/* A job that borrows from `lender`, which starts new threads for each loan. */
sv_job *job_with_lender(test_lender *lender);

#endif
