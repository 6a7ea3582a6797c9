/*
{{ heading_comment }}
 *
 * Build:  cc repro.c -lOpenCL -lm -o repro
 * Run:    ./repro [part of a platform's or a device's name]
 *
 * Exit status: 0 the driver {% if is_weakness %}copes; 1 it does not{% else %}is correct; 1 it is not{% endif %}; 124 it hung; 77 the device lacks what the test
 * needs; 2 the test could not start. The test itself is the function test(), {% if data_files.is_empty() %}near the end{% else %}before the data{% endif %}.
 */

#define _XOPEN_SOURCE 700
#define CL_TARGET_OPENCL_VERSION {% if support.has_spirv %}210{% else %}120{% endif %}
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <windows.h>
#define mkdir(path, mode) _mkdir(path)
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

#define DEADLINE {{ deadline_seconds }} /* seconds */
#define COUNT(array) (sizeof(array) / sizeof(array)[0])
{% for text in source_texts %}
static const char {{ text.variable }}[] =
{{ text.literal }};
{% endfor %}
{% include "report/repro/driver.c" %}
{% include "report/repro/build.c" %}
{%- if support.has_data() %}
{% include "report/repro/data.c" %}
{%- endif %}
{%- if support.has_steps %}
{% include "report/repro/steps.c" %}
{%- endif %}

/* ---- The test ---- */

static void test(const char *options) {
{%- for line in test_body %}
{% if !line.is_empty() %}    {{ line }}{% endif %}
{%- endfor %}
}

int main(int argc, char **argv) {
    static const char *const option_sets[] = { {{- option_sets -}} };
{%- for variable in environment %}
    putenv({{ variable }});
{%- endfor %}
    setvbuf(stdout, NULL, _IONBF, 0);
    start_watchdog();
    choose_device(argc > 1 ? argv[1] : NULL);
{%- for line in preparations %}
    {{ line }}
{%- endfor %}
    for (volatile size_t set = 0; set < COUNT(option_sets); set++) {
{%- if let Some(expected_error) = expected_error %}
{%- if log_texts.is_empty() %}
        if (setjmp(on_expected_error)) continue;
{%- else %}
        if (setjmp(on_expected_error)) {
            expect_log();
            continue;
        }
{%- endif %}
        test(option_sets[set]);
{%- if !expected_error.optional %}
        printf("FAIL: expected %s, but there was no error\n", {{ expected_error.description }});
        end(1);
{%- endif %}
{%- else %}
        test(option_sets[set]);
{%- endif %}
{%- if !log_texts.is_empty() %}
        expect_log();
{%- endif %}
    }
    release_all();
    printf("PASS\n");
    end(0);
}
{%- for lines in data_files %}

const char *const file_{{ loop.index0 }}[] = {
{{ lines }}NULL};
{%- endfor %}

