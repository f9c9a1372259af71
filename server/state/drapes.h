/* The drapes that are known, by a hash of their inputs. Each lasts as long as its mesh. Both
 * functions wait for the store. */
#ifndef SERVER_DRAPES_H
#define SERVER_DRAPES_H

#include "model/drape_record.h"
#include "state/state.h"

/* False with no fault for a drape that is unknown, or whose record is damaged. Free the record
 * afterwards, whatever the outcome. */
bool drapes_find(state *state, task *task, const char *inputs, drape_record *record);

/* For a drape whose mesh is stored. A failure is only logged, since it costs no more than a second
 * simulation, whereas failing the request would lose the first. */
void drapes_remember(state *state, const task *task, const char *inputs,
                     const drape_record *record);

#endif
