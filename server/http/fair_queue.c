#include "http/fair_queue.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static job_group *find_or_add_child(job_group *parent, const char name[JOB_OWNER_SIZE],
                                    job_limit limit) {
    for (job_group *child = parent->children; child != NULL; child = child->next) {
        if (strcmp(child->name, name) == 0) {
            return child;
        }
    }
    job_group *child = malloc(sizeof *child);
    if (child != NULL) {
        *child = (job_group){.limit = limit, .parent = parent};
        memcpy(child->name, name, JOB_OWNER_SIZE);
        DL_APPEND(parent->children, child);
    }
    return child;
}

static void unlink_group(job_group *group) {
    DL_DELETE(group->parent->children, group);
}

static void free_idle_groups(job_group *group) {
    while (group->parent != NULL && group->queued == 0 && group->running == 0) {
        job_group *parent = group->parent;
        unlink_group(group);
        free(group);
        group = parent;
    }
}

static void remove_job(job_group *caller, job *job) {
    DL_DELETE(caller->jobs, job);
    for (job_group *group = caller; group != NULL; group = group->parent) {
        group->queued--;
    }
}

/* A tie goes to `newcomer`, so that a job is displaced only by one from a shorter queue. */
static job_group *longest_child(job_group *parent, job_group *newcomer) {
    job_group *longest = newcomer->parent == parent ? newcomer : parent->children;
    for (job_group *child = parent->children; child != NULL; child = child->next) {
        if (child->queued > longest->queued) {
            longest = child;
        }
    }
    return longest;
}

static job *displace_job(fair_queue *queue, job_group *newcomer) {
    job_group *tenant = longest_child(&queue->all, newcomer->parent);
    job_group *caller = longest_child(tenant, newcomer);
    job *newest = caller->jobs->prev;
    remove_job(caller, newest);
    free_idle_groups(caller);
    return newest;
}

job *fair_queue_add(fair_queue *queue, job *added) {
    const fair_limits *limits = &queue->limits;
    job_group *tenant = find_or_add_child(&queue->all, added->tenant, limits->tenant);
    if (tenant == NULL) {
        return added;
    }
    job_group *caller = find_or_add_child(tenant, added->caller, limits->caller);
    if (caller == NULL) {
        free_idle_groups(tenant);
        return added;
    }
    DL_APPEND(caller->jobs, added);
    caller->queued++;
    tenant->queued++;
    queue->all.queued++;
    bool is_overfull = limits->max_queued > 0 && queue->all.queued > limits->max_queued;
    return is_overfull ? displace_job(queue, caller) : NULL;
}

static bool is_below(unsigned count, unsigned limit) {
    return limit == 0 || count < limit;
}

static bool has_room(const job_group *group) {
    return group->queued > 0 && is_below(group->running, group->limit.max_running);
}

static bool has_room_for_writer(const job_group *group) {
    return is_below(group->writers, group->limit.max_writers);
}

static bool may_start(const job_group *caller, bool writer_may_start) {
    if (!has_room(caller) || caller->is_exclusive) {
        return false;
    }
    job_kind kind = caller->jobs->kind;
    if (kind == JOB_EXCLUSIVE && caller->running > 0) {
        return false;
    }
    return kind == JOB_PLAIN || (writer_may_start && has_room_for_writer(caller));
}

static job_group *choose_in_tenant(const job_group *tenant, bool writer_may_start) {
    job_group *best = NULL;
    for (job_group *caller = tenant->children; caller != NULL; caller = caller->next) {
        if ((best == NULL || caller->running < best->running) &&
            may_start(caller, writer_may_start && has_room_for_writer(tenant))) {
            best = caller;
        }
    }
    return best;
}

static job_group *choose_caller(const fair_queue *queue) {
    const job_group *all = &queue->all;
    if (!is_below(all->running, queue->limits.total.max_running)) {
        return NULL;
    }
    bool writer_may_start = is_below(all->writers, queue->limits.total.max_writers);
    job_group *best = NULL;
    for (job_group *tenant = all->children; tenant != NULL; tenant = tenant->next) {
        if (has_room(tenant) && (best == NULL || tenant->running < best->parent->running)) {
            job_group *caller = choose_in_tenant(tenant, writer_may_start);
            best = caller != NULL ? caller : best;
        }
    }
    return best;
}

bool fair_queue_is_ready(const fair_queue *queue) {
    return choose_caller(queue) != NULL;
}

static void move_to_back(job_group *group) {
    unlink_group(group);
    DL_APPEND(group->parent->children, group);
}

job *fair_queue_begin_turn(fair_queue *queue, job_turn *turn) {
    job_group *caller = choose_caller(queue);
    if (caller == NULL) {
        return NULL;
    }
    move_to_back(caller);
    move_to_back(caller->parent);
    job *job = caller->jobs;
    remove_job(caller, job);
    caller->is_exclusive = job->kind == JOB_EXCLUSIVE;
    for (job_group *group = caller; group != NULL; group = group->parent) {
        group->running++;
        group->writers += job->kind != JOB_PLAIN;
    }
    *turn = (job_turn){caller, job->kind};
    return job;
}

void fair_queue_end_turn(job_turn turn) {
    turn.caller->is_exclusive = false;
    job_group *group = turn.caller;
    do {
        group->running--;
        group->writers -= turn.kind != JOB_PLAIN;
        group = group->parent;
    } while (group != NULL);
    free_idle_groups(turn.caller);
}
