/* Who may send a request. Both checks need only its headers. */
#ifndef SERVER_ACCESS_H
#define SERVER_ACCESS_H

#include "routing/router.h"

/* The Origin and Host rules, which keep foreign web pages out. The request's route may be NULL. */
bool access_check_source(const router *router, const request *request, fault *fault);

/* Identifies the caller from the credential, and checks the route's access rule. Whether a token
 * may use a given mesh is checked later, in handlers/call/, which can query the store. */
bool access_check_caller(const router *router, request *request, task *task);

#endif
