/* From the world to a camera's picture. */
#ifndef SELVAGE_CAMERA_H
#define SELVAGE_CAMERA_H

#include <selvage/ray.h>

/* How many pixels from the pointer a point is drawn; INFINITY when it is behind the camera. */
double sv_pixels_from_pointer(const sv_pointer *pointer, sv_vec3 point);

#endif
