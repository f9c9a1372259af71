/* The routes that describe the daemon itself. */
#include "base/embed.h"
#include "handlers/call/caching.h"
#include "handlers/handlers.h"
#include "routing/request_metrics.h"
#include "state/health.h"
#include "telemetry/process_metrics.h"

EMBED_FILE(contract, "api/openapi.json")

bool handle_health(call *call) {
    json_begin_object(call->out, NULL);
    json_write_string(call->out, "status", "ok");
    json_end_object(call->out);
    return true;
}

bool handle_readiness(call *call) {
    return health_check_store(call->services->state, call->task) && handle_health(call);
}

bool handle_metrics(call *call) {
    const services *services = call->services;
    if (!health_write_metrics(services->state, call->task, call->out)) {
        return false;
    }
    request_metrics_write(call->out, services->routes, services->route_count);
    void *transport = atomic_load(&services->transport);
    if (transport != NULL) {
        services->write_transport_metrics(transport, call->out);
    }
    process_metrics_write(call->out, services->started_at_ms);
    call->response->content_type = "text/plain; version=0.0.4; charset=utf-8";
    return true;
}

bool handle_openapi(call *call) {
    return caching_answer_constant(call, "application/json", contract());
}
