/* DXF files as string literals, for tests. Numbers are written as they should stand in the file. */
#ifndef TESTS_DXF_FILES_H
#define TESTS_DXF_FILES_H

#include "formats/patterns/drawing.h"

#include <selvage/text.h>

#define GROUP(code, value) #code "\n" value "\n"
#define XY(x, y) GROUP(10, #x) GROUP(20, #y)
#define ENTITY(kind, layer) GROUP(0, #kind) GROUP(8, #layer)
#define POINT(layer, x, y) ENTITY(POINT, layer) XY(x, y)
#define LINE(layer, x, y, u, v) ENTITY(LINE, layer) XY(x, y) GROUP(11, #u) GROUP(21, #v)
#define OPEN(layer, points) ENTITY(LWPOLYLINE, layer) points
#define RING(layer, points) ENTITY(LWPOLYLINE, layer) GROUP(70, "1") points
#define BOX(layer, x, y, u, v) RING(layer, XY(x, y) XY(u, y) XY(u, v) XY(x, v))
#define TEXT(content) ENTITY(TEXT, 1) GROUP(1, content)
#define INSERT(name) ENTITY(INSERT, 0) GROUP(2, name)
#define BLOCK(name, entities) GROUP(0, "BLOCK") GROUP(2, name) entities GROUP(0, "ENDBLK")
#define SECTION(name, records) GROUP(0, "SECTION") GROUP(2, name) records GROUP(0, "ENDSEC")
#define MODEL(entities) SECTION("ENTITIES", entities) GROUP(0, "EOF")
#define DRAWING(blocks, entities) SECTION("BLOCKS", blocks) MODEL(entities)
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are string literals to be joined */
#define PIECE(name, size, entities)                                                                \
    BLOCK(name "_" size, TEXT("Piece Name: " name) TEXT("Size: " size) entities)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Reads a copy of exactly this size, with a limit of 100,000 points. `size` may be NULL. */
sv_status read_dxf(sv_span file, const char *size, sv_drawing *drawing, sv_error *error);

/* Each piece as "name: area, corners, notches…", and then the warnings' codes; or the error's line
 * and message. The text lasts until the next call. */
const char *describe_dxf(sv_span file, const char *size);

/* A malloc'ed, terminated copy of a file of the project. */
sv_span load_dxf(const char *path);

#endif
