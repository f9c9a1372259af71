#include "formats/patterns/svg/svg_style.h"

typedef struct selector {
    char kind; /* '.' or '#' */
    sv_span name;
} selector;

static bool is_blank(char c) {
    return (unsigned char)c <= ' ';
}

/* Drops blanks on both sides, and comments in front. */
static sv_span trim(sv_span text) {
    const char *start = text.start;
    const char *end = span_end(text);
    bool is_in_comment = false;
    for (; start < end; start++) {
        if (span_starts_with(span_between(start, end), is_in_comment ? "*/" : "/*")) {
            is_in_comment = !is_in_comment;
            start++;
        } else if (!is_in_comment && !is_blank(*start)) {
            break;
        }
    }
    while (end > start && is_blank(end[-1])) {
        end--;
    }
    return span_between(start, end);
}

/* Takes from `text` what comes before `separator`, or all of it. */
static sv_span take_until(sv_span *text, char separator) {
    const char *found = memchr(text->start, separator, text->size);
    sv_span taken = found != NULL ? span_between(text->start, found) : *text;
    *text = span_between(found != NULL ? found + 1 : span_end(*text), span_end(*text));
    return trim(taken);
}

static sv_span declared_value(sv_span declarations, const char *name) {
    sv_span value = span_of("");
    while (declarations.size > 0) {
        sv_span declaration = take_until(&declarations, ';');
        if (span_is_keyword(take_until(&declaration, ':'), name)) {
            value = take_until(&declaration, '!');
        }
    }
    return value;
}

sv_span sv_svg_property(const svg_document *document, const svg_element *element,
                        const char *name) {
    sv_span value = declared_value(span_of(sv_svg_attribute(document, element, "style")), name);
    return value.size > 0 ? value : trim(span_of(sv_svg_attribute(document, element, name)));
}

bool sv_svg_has_class(const svg_document *document, const svg_element *element, const char *name) {
    sv_span classes = span_of(sv_svg_attribute(document, element, "class"));
    while (classes.size > 0) {
        if (span_is_keyword(take_until(&classes, ' '), name)) {
            return true;
        }
    }
    return false;
}

static int compare_selectors(const void *left, const void *right) {
    const selector *a = left;
    const selector *b = right;
    if (a->kind != b->kind) {
        return a->kind - b->kind;
    }
    if (a->name.size != b->name.size) {
        return a->name.size < b->name.size ? -1 : 1;
    }
    return memcmp(a->name.start, b->name.start, a->name.size);
}

/* A longer selector is kept too, but equals no class or id. */
static bool add_selectors(sv_span list, sv_array *rules) {
    while (list.size > 0) {
        sv_span text = take_until(&list, ',');
        if (text.size < 2) {
            continue;
        }
        selector rule = {text.start[0], span_between(text.start + 1, span_end(text))};
        if (!array_push(rules, &rule, sizeof rule)) {
            return false;
        }
    }
    return true;
}

/* Takes the rest of a block whose opening brace has been read, with any blocks inside it. */
static sv_span take_block(sv_span *sheet) {
    const char *at = sheet->start;
    for (size_t depth = 1; at < span_end(*sheet); at++) {
        depth += *at == '{';
        if (*at == '}' && --depth == 0) {
            break;
        }
    }
    sv_span block = span_between(sheet->start, at);
    *sheet = span_between(at + (at < span_end(*sheet)), span_end(*sheet));
    return block;
}

bool sv_svg_find_hiding_rules(const svg_document *document, sv_array *rules) {
    for (size_t i = 0; i < document->elements.count; i++) {
        const svg_element *element = svg_element_at(document, i);
        sv_span sheet = span_of(element->kind == SVG_STYLE ? sv_svg_text(document, element) : "");
        while (sheet.size > 0) {
            sv_span selectors = take_until(&sheet, '{');
            sv_span block = take_block(&sheet);
            bool hides = span_is_keyword(declared_value(block, "display"), "none") ||
                         span_is_keyword(declared_value(block, "visibility"), "hidden");
            if (hides && !add_selectors(selectors, rules)) {
                return false;
            }
        }
    }
    array_sort(rules, sizeof(selector), compare_selectors);
    return true;
}

static bool has_rule(const sv_array *rules, selector wanted) {
    return rules->count > 0 &&
           bsearch(&wanted, rules->items, rules->count, sizeof wanted, compare_selectors) != NULL;
}

bool sv_svg_is_hidden(const svg_document *document, const sv_array *rules,
                      const svg_element *element) {
    double opacity = 1;
    sv_double_from_text(sv_svg_property(document, element, "opacity"), &opacity);
    if (opacity == 0 || span_is_keyword(sv_svg_property(document, element, "display"), "none")) {
        return true;
    }
    if (declared_value(span_of(sv_svg_attribute(document, element, "style")), "display").size > 0) {
        return false;
    }
    sv_span classes = span_of(sv_svg_attribute(document, element, "class"));
    while (classes.size > 0) {
        if (has_rule(rules, (selector){'.', take_until(&classes, ' ')})) {
            return true;
        }
    }
    return has_rule(rules, (selector){'#', span_of(sv_svg_attribute(document, element, "id"))});
}
