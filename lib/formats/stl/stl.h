/* The two forms of STL. The word "solid" does not tell them apart: binary headers have it too. */
#ifndef SELVAGE_STL_H
#define SELVAGE_STL_H

#include "formats/formats.h"

sv_detector sv_stl_binary_detect;
sv_reader sv_stl_binary_read;

#endif
