/* What the JSON and binary raycasts share. */
#ifndef SERVER_RAYCAST_H
#define SERVER_RAYCAST_H

/* By sv_side, and ended by NULL. */
extern const char *const SIDE_NAMES[];

#endif
