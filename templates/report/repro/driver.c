/* ---- The device, errors and hangs ---- */

static cl_platform_id platform;
static cl_device_id device;
static cl_context context, contexts[{{ support.max_contexts }}];
static cl_program program, programs[{{ support.max_programs }}];
static size_t context_count, program_count;
static const char *phase = "setup";
static cl_int status;
{%- if support.has_large_memory() %}
static int is_allocating;
{%- endif %}

/* Without the exit handlers, in which some drivers wait for their threads. */
static void end(int code) {
    fflush(NULL);
    _Exit(code);
}

#ifdef _WIN32
static void CALLBACK give_up(void *unused, BOOLEAN fired) {
#else
static void give_up(int signal_number) {
    (void)signal_number;
#endif
    static const char message[] = "FAIL: the driver hangs\n";
    if (write(2, message, sizeof message - 1)) {}
    _Exit(124);
}

static void start_watchdog(void) {
#ifdef _WIN32
    HANDLE timer;
    CreateTimerQueueTimer(&timer, NULL, give_up, NULL, DEADLINE * 1000, 0, 0);
#else
    signal(SIGALRM, give_up);
    alarm(DEADLINE);
#endif
}
{% if expected_error.is_some() %}
static jmp_buf on_expected_error;
{% endif %}
static void check(cl_int error, const char *call) {
    if (error == CL_SUCCESS) return;
    int ready = strcmp(phase, "setup") != 0;
{%- if let Some(expected_error) = expected_error %}
    if (ready{{ expected_error.condition }}) {
        fprintf(stderr, "%s returned %d, as a correct driver may\n", call, error);
        longjmp(on_expected_error, 1);
    }
{%- endif %}
{%- if support.has_large_memory() %}
    if (error == CL_OUT_OF_HOST_MEMORY || error == CL_MEM_OBJECT_ALLOCATION_FAILURE
        || (is_allocating && (error == CL_OUT_OF_RESOURCES || error == CL_INVALID_IMAGE_SIZE))) {
        fprintf(stderr, "%s returned %d: there is no room for the test's memory\n", call, error);
        end(2);
    }
{%- endif %}
    fprintf(stderr, "FAIL: %s returned %d during the %s\n", call, error, phase);
    end(ready ? 1 : 2);
}

#define CALL(function, ...) check(function(__VA_ARGS__), #function)
#define CREATE(result, function, ...) (result = function(__VA_ARGS__, &status), check(status, #function))

static const char *device_text(cl_device_info name) {
    static char text[1 << 16];
    memset(text, 0, sizeof text);
    clGetDeviceInfo(device, name, sizeof text - 1, text, NULL);
    return text;
}

/* The one that is asked for; or else the one most like that of the report. */
static void choose_device(const char *wanted) {
    cl_platform_id platforms[32];
    cl_device_id devices[32], best_device = NULL;
    cl_uint platform_count = 0, device_count;
    int best = wanted ? 0 : -1;
    clGetPlatformIDs(COUNT(platforms), platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < COUNT(platforms); p++) {
        char name[1024] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, COUNT(devices), devices, &device_count)) continue;
        for (cl_uint d = 0; d < device_count && d < COUNT(devices); d++) {
            device = devices[d];
            const char *model = device_text(CL_DEVICE_NAME);
            int fit = wanted ? strstr(name, wanted) || strstr(model, wanted)
                             : 2 * !!strstr(name, {{ platform_name }}) + !!strstr(model, {{ device_name }});
            if (fit > best) best = fit, best_device = device, platform = platforms[p];
        }
    }
    if (!(device = best_device)) {
        fprintf(stderr, "there is no such OpenCL device\n");
        end(2);
    }
    printf("device: %s\n", device_text(CL_DEVICE_NAME));
    printf("driver: %s\n", device_text(CL_DRIVER_VERSION));
}
{%- if support.needs_require() %}

static void require(int met, const char *what) {
    if (met) return;
    printf("SKIP: the test needs %s\n", what);
    end(77);
}
{%- endif %}
{%- if support.calls("version_of") || support.calls("has_language") || support.calls("with_language") %}

/* 12 for 1.2 */
static int version_of(cl_device_info name) {
    int major = 1, minor = 0;
    sscanf(device_text(name), "%*[^0-9]%d.%d", &major, &minor);
    return 10 * major + minor;
}
{%- endif %}
{%- if support.calls("device_number") %}

static cl_ulong device_number(cl_device_info name) {
    cl_ulong number = 0;
    clGetDeviceInfo(device, name, sizeof number, &number, NULL);
    return number;
}
{%- endif %}
{%- if support.calls("has_extension") %}

static int has_extension(const char *name) {
    const cl_device_info features = 0x106F; /* CL_DEVICE_OPENCL_C_FEATURES: records of 68 bytes */
    char of_platform[1 << 14] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, sizeof of_platform, of_platform, NULL);
    for (const char *record = device_text(features); record[4]; record += 68)
        if (!strcmp(record + 4, name)) return 1;
    return strstr(device_text(CL_DEVICE_EXTENSIONS), name) || strstr(of_platform, name);
}
{%- endif %}
{%- if support.calls("has_language") %}

static int has_language(int version) {
    const cl_device_info languages = 0x1066; /* CL_DEVICE_OPENCL_C_ALL_VERSIONS: records of 68 bytes */
    int listed = 0;
    for (const char *record = device_text(languages); record[4]; record += 68, listed = 1) {
        cl_uint packed;
        memcpy(&packed, record, sizeof packed);
        if (10 * (packed >> 22) + (packed >> 12 & 1023) == (cl_uint)version) return 1;
    }
    return (!listed || version < 20) && version <= version_of(CL_DEVICE_OPENCL_C_VERSION);
}
{%- endif %}

