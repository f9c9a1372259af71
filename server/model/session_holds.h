/* The meshes that a session holds: those of its panels, and of the panels in its history. */
#ifndef SERVER_SESSION_HOLDS_H
#define SERVER_SESSION_HOLDS_H

#include "model/session_model.h"

/* Fills in the change's held meshes, given the rest of it. False when memory runs out. */
bool plan_holds(const session_content *content, session_change *change);

#endif
