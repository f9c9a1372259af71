/* What session_items.c needs from whoever keeps the sessions: the daemon, or the client's module.
 */
#ifndef SERVER_SESSION_ITEMS_H
#define SERVER_SESSION_ITEMS_H

#include "model/session_draft.h"
#include "state/sessions.h"

session_draft *draft_of_session(const session *session);

#endif
