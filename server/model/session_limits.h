/* How much memory sessions may take. All three limits follow from the memory budget, so that a
 * session that was accepted can be loaded, read and undone within that budget. They apply to
 * changes only: a larger stored session still loads. */
#ifndef SERVER_SESSION_LIMITS_H
#define SERVER_SESSION_LIMITS_H

#include <stddef.h>

/* For one session's items. */
size_t session_item_bytes_limit(void);

/* For one session's items and undo steps together. The newest step is kept even beyond it. */
size_t session_total_bytes_limit(void);

/* For all cached sessions. */
size_t session_cache_bytes_limit(void);

#endif
