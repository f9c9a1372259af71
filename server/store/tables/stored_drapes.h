/* The records of drapes, by a hash of their inputs. */
#ifndef SERVER_STORED_DRAPES_H
#define SERVER_STORED_DRAPES_H

#include "base/task.h"
#include "model/drape_record.h"
#include "store/store.h"

/* False with no fault if there is none. Free the record afterwards, whatever the outcome. */
bool stored_drape_load(store *store, task *task, const char *inputs, drape_record *record);

/* Adds or replaces a record, and charges its size to its mesh. FAULT_STALE if that mesh is gone,
 * and FAULT_STORE_FULL if the tenant would exceed `quota`. */
bool stored_drape_put(store *store, task *task, const char *inputs, const drape_record *record,
                      uint64_t quota);

#endif
