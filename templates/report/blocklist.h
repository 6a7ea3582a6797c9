/*
 * The OpenCL devices and driver versions where clmatrix has seen a case fail.
 *
 *     if (clmatrix_lookup("printf/percent-sign", platform_name, platform_version, device_name, driver_version))
 *         use_the_workaround();
 *
 * Pass the strings as the driver gives them; a case of NULL asks about every case.
 */

#ifndef CLMATRIX_BLOCKLIST_H
#define CLMATRIX_BLOCKLIST_H

#include <stdlib.h>
#include <string.h>

enum clmatrix_answer {
    CLMATRIX_NOT_LISTED,
    /* This version was not tried, but lies after the first bad one and before any fix. */
    CLMATRIX_PRESUMED_FAILING,
    CLMATRIX_SEEN_FAILING
};

static const struct clmatrix_entry {
    const char *case_id, *platform, *device;
    enum clmatrix_answer answer;
    const char *driver, *fixed_in, *platform_version;
} clmatrix_entries[] = {
{%- for row in rows %}
    { {{- row.initialiser -}} },{% if row.is_reference %} /* reference results */{% endif %}
{%- endfor %}
    {0, 0, 0, CLMATRIX_NOT_LISTED, 0, 0, 0}
};

/* Drivers pad their strings with spaces. */
static inline int clmatrix_same(const char *listed, const char *given) {
    size_t size = strlen(listed);
    given += strspn(given, " ");
    return !strncmp(listed, given, size) && !given[size + strspn(given + size, " ")];
}

/* Whether the numbers in one version come before those in another. */
static inline int clmatrix_older(const char *a, const char *b) {
    for (;;) {
        char *rest_a, *rest_b;
        a += strcspn(a, "0123456789");
        b += strcspn(b, "0123456789");
        if (!*a || !*b) return *b != 0;
        unsigned long long x = strtoull(a, &rest_a, 10), y = strtoull(b, &rest_b, 10);
        if (x != y) return x < y;
        a = rest_a;
        b = rest_b;
    }
}

static inline enum clmatrix_answer clmatrix_lookup(const char *case_id, const char *platform_name,
        const char *platform_version, const char *device_name, const char *driver_version) {
    enum clmatrix_answer answer = CLMATRIX_NOT_LISTED;
    for (const struct clmatrix_entry *entry = clmatrix_entries; entry->case_id; entry++) {
        if (case_id && strcmp(case_id, entry->case_id)) continue;
        if (!clmatrix_same(entry->platform, platform_name) || !clmatrix_same(entry->device, device_name)) continue;
        if (entry->platform_version && !clmatrix_same(entry->platform_version, platform_version)) continue;
        if (entry->answer == CLMATRIX_SEEN_FAILING) {
            if (clmatrix_same(entry->driver, driver_version)) return CLMATRIX_SEEN_FAILING;
        } else if (!clmatrix_older(driver_version, entry->driver)
                && (!entry->fixed_in || clmatrix_older(driver_version, entry->fixed_in))) {
            answer = CLMATRIX_PRESUMED_FAILING;
        }
    }
    return answer;
}

#endif

