/* Closes a gap in Draco's own checks. For C++ only. */
#ifndef SELVAGE_DRACO_GUARD_H
#define SELVAGE_DRACO_GUARD_H

#include <draco/compression/point_cloud/point_cloud_decoder.h>

/* Draco's UV predictor allocates and loops for a count that it never checks, so a stream of a
 * hundred bytes can take 256 MB and many seconds. This makes `decoder` refuse such a stream. Call
 * it just before the attributes' values are decoded. False when it cannot be done. */
bool sv_draco_guard_uv_prediction(draco::PointCloudDecoder &decoder);

#endif
