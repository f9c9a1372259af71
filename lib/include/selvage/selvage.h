/* All of libselvage, the geometry. Reading and writing files is in <selvage/io.h>. */
#ifndef SELVAGE_SELVAGE_H
#define SELVAGE_SELVAGE_H

#include <selvage/boundary.h>
#include <selvage/carry.h>
#include <selvage/drape.h>
#include <selvage/edge_list.h>
#include <selvage/find_seams.h>
#include <selvage/job.h>
#include <selvage/list_ends.h>
#include <selvage/mannequin.h>
#include <selvage/mesh.h>
#include <selvage/outline.h>
#include <selvage/pick.h>
#include <selvage/pieces.h>
#include <selvage/placing.h>
#include <selvage/ray.h>
#include <selvage/raycast.h>
#include <selvage/seam.h>
#include <selvage/seam_options.h>
#include <selvage/sew.h>
#include <selvage/table.h>
#include <selvage/transform.h>
#include <selvage/unit.h>

#endif
