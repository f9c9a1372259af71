/* The little CSS that decides what is drawn: attributes, `style`, and the rules of style sheets
 * that hide one class or id, which is how Illustrator hides a layer. */
#ifndef SELVAGE_PATTERNS_SVG_STYLE_H
#define SELVAGE_PATTERNS_SVG_STYLE_H

#include "formats/patterns/svg/svg_document.h"
#include "formats/text/ascii.h"

/* A property from the element's `style`, or else its attribute. Empty when it has neither. */
sv_span sv_svg_property(const svg_document *document, const svg_element *element, const char *name);

bool sv_svg_has_class(const svg_document *document, const svg_element *element, const char *name);

/* Fills a zeroed array, whose items the caller frees. False when memory runs out. */
bool sv_svg_find_hiding_rules(const svg_document *document, sv_array *rules);

/* Whether the element is hidden with all that is in it. A child can undo `visibility`, so that
 * property of an element is left to the caller. */
bool sv_svg_is_hidden(const svg_document *document, const sv_array *rules,
                      const svg_element *element);

#endif
