/* ---- Making the program ---- */

static void open_context(void) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    CREATE(context, clCreateContext, properties, 1, &device, NULL, NULL);
    contexts[context_count++] = context;
}
{%- if !log_texts.is_empty() %}

/* What the logs of each build must and must not hold. */
static struct { const char *text, *message; int wanted, found; } log_texts[] = {
{%- for row in log_texts %}
    {{ row }},
{%- endfor %}
};

static void expect_log(void) {
    for (size_t i = 0; i < COUNT(log_texts); i++) {
        if (log_texts[i].found != log_texts[i].wanted) printf("FAIL: %s\n", log_texts[i].message), end(1);
        log_texts[i].found = 0;
    }
}
{%- endif %}

static void show_log(void) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (log[strspn(log, " \r\n")]) printf("build log:\n%s\n", log);
{%- if !log_texts.is_empty() %}
    for (size_t i = 0; i < COUNT(log_texts); i++) log_texts[i].found |= strstr(log, log_texts[i].text) != NULL;
{%- endif %}
    free(log);
}
{%- if support.has_spirv %}

static void load_spirv(const char *module, size_t size) {
    CREATE(program, clCreateProgramWithIL, context, module, size);
    programs[program_count++] = program;
}
{%- else %}

static cl_program load_source(const char *text, size_t size) {
    CREATE(program, clCreateProgramWithSource, context, 1, &text, &size);
    return programs[program_count++] = program;
}
{%- endif %}
{%- if support.calls("build") || support.calls("reload") %}

static void build(const char *options) {
    cl_int error = clBuildProgram(program, 1, &device, options, NULL, NULL);
    show_log();
    check(error, "clBuildProgram");
}
{%- endif %}
{%- if support.calls("compile") %}

static cl_program compile(const char *options, cl_uint count, const cl_program *headers, const char **names) {
    cl_int error = clCompileProgram(program, 1, &device, options, count, headers, names, NULL, NULL);
    show_log();
    check(error, "clCompileProgram");
    return program;
}

static cl_program link_objects(const char *options, cl_uint count, const cl_program *objects) {
    program = clLinkProgram(context, 1, &device, options, count, objects, NULL, NULL, &status);
    if (program) programs[program_count++] = program, show_log();
    check(status, "clLinkProgram");
    return program;
}
{%- endif %}
{%- if support.calls("reload") %}

/* Takes the program's binary, and loads and builds it in a new context. */
static void reload(const char *options) {
    size_t size;
    CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    require(size > 0, "a driver that gives binaries");
    unsigned char *binary = malloc(size);
    CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    open_context();
    CREATE(program, clCreateProgramWithBinary, context, 1, &device, &size, (const unsigned char **)&binary, NULL);
    programs[program_count++] = program;
    build(options);
    free(binary);
}
{%- endif %}
{%- if support.calls("with_language") %}

static const char *joined(const char *options, const char *more) {
    char *both = malloc(strlen(options) + strlen(more) + 2);
    sprintf(both, "%s %s", options, more);
    return both;
}

/* Asks for the newest language that the device has, up to `newest`. */
static const char *with_language(const char *options, int oldest, int newest) {
    int chosen = newest;
    char option[32];
    if (version_of(CL_DEVICE_VERSION) < chosen) chosen = version_of(CL_DEVICE_VERSION);
    if (version_of(CL_DEVICE_OPENCL_C_VERSION) < chosen) chosen = version_of(CL_DEVICE_OPENCL_C_VERSION);
    require(chosen >= oldest, "a newer OpenCL C");
    sprintf(option, "-cl-std=CL%d.%d", chosen / 10, chosen % 10);
    return chosen > 10 && !strstr(options, "-cl-std") ? joined(options, option) : options;
}
{%- endif %}
{%- if support.calls("write_header") %}

/* Makes each folder that a slash follows. */
static void make_folders(const char *name) {
    char *path = strdup(name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') *slash = 0, mkdir(path, 0777);
    free(path);
}

static void write_header(const char *name, const char *text, size_t size) {
    make_folders(name);
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file)) perror(name), end(2);
}
{%- endif %}
{%- if !support.has_steps %}

static void release_all(void) {
    for (size_t i = 0; i < program_count; i++) clReleaseProgram(programs[i]);
    for (size_t i = 0; i < context_count; i++) clReleaseContext(contexts[i]);
}
{%- endif %}

