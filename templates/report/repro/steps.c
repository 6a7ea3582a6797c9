/* ---- Memory and launches ---- */

#define SIZES(...) ((const size_t[]){__VA_ARGS__})

static cl_command_queue queue;
static cl_kernel {% if support.calls("launch") %}kernel, {% endif %}kernels[{{ support.max_kernels.max(1) }}];
{%- for name in memory_variables %}
static cl_mem {{ name }};
{%- endfor %}

static void release_kernels(void) {
    for (size_t i = 0; i < COUNT(kernels); i++)
        if (kernels[i]) clReleaseKernel(kernels[i]), kernels[i] = NULL;
{%- for name in memory_variables %}
    if ({{ name }}) clReleaseMemObject({{ name }}), {{ name }} = NULL;
{%- endfor %}
}

static void release_all(void) {
    release_kernels();
    for (size_t i = 0; i < program_count; i++) clReleaseProgram(programs[i]);
    if (queue) clReleaseCommandQueue(queue);
    for (size_t i = 0; i < context_count; i++) clReleaseContext(contexts[i]);
}

static void open_queue(void) {
    release_kernels();
    if (queue) clReleaseCommandQueue(queue);
    CREATE(queue, clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
    phase = "launch";
}
{%- if !memory_variables.is_empty() %}

static void replace(cl_mem *memory, cl_mem created, const char *call) {
    check(status, call);
    if (*memory) clReleaseMemObject(*memory);
    *memory = created;
}
{%- endif %}
{%- if support.has_large_memory() %}

/* Large memory is written and compared in pieces, each of `count` items from the item `at`. */
#define EACH_PIECE(items, most) \
    for (size_t at = 0, count; (count = (items) - at < (most) ? (items) - at : (most)); at += count)

static void make_room(cl_mem *memory) {
    if (*memory) clReleaseMemObject(*memory), *memory = NULL;
    is_allocating = 1;
}
{%- endif %}
{%- if support.calls("write_rows") %}

/* Writes or reads the rows of an image that hold `size` bytes from `offset`, one slice at a time. */
static void move_rows(cl_mem memory, int writes, const size_t *shape, size_t row_size, size_t offset, size_t size, unsigned char *bytes) {
    size_t end_row = (offset + size + row_size - 1) / row_size;
    for (size_t row = offset / row_size, rows; row < end_row; row += rows, bytes += rows * row_size) {
        rows = shape[1] - row % shape[1];
        if (rows > end_row - row) rows = end_row - row;
        const size_t origin[] = {0, row % shape[1], row / shape[1]}, region[] = {shape[0], rows, 1};
        if (writes) CALL(clEnqueueWriteImage, queue, memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL);
        else CALL(clEnqueueReadImage, queue, memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL);
    }
}

static void write_rows(cl_mem memory, const size_t *shape, size_t row_size, size_t offset, Data data) {
    move_rows(memory, 1, shape, row_size, offset, data.size, data.bytes);
    CALL(clFinish, queue);
    free(data.room);
}
{%- endif %}
{%- if support.calls("read_rows") %}

static unsigned char *read_rows(cl_mem memory, const size_t *shape, size_t row_size, size_t offset, size_t size) {
    unsigned char *bytes = calloc(size + row_size, 1);
    if (!bytes) perror("calloc"), end(2);
    phase = "read";
    move_rows(memory, 0, shape, row_size, offset, size, bytes);
    phase = "launch";
    return bytes;
}
{%- endif %}
{%- if support.calls("buffer") %}

static void buffer(cl_mem *memory, cl_mem_flags flags, Data data) {
    replace(memory, clCreateBuffer(context, flags, data.size, data.bytes, &status), "clCreateBuffer");
    if (!(flags & CL_MEM_USE_HOST_PTR)) free(data.room);
}
{%- endif %}
{%- if support.calls("sub_buffer") %}

static void sub_buffer(cl_mem *memory, cl_mem parent, size_t offset, size_t size) {
    cl_buffer_region region = {offset, size};
    replace(memory, clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status), "clCreateSubBuffer");
}
{%- endif %}
{%- if support.calls("image") %}

static void image(cl_mem *memory, cl_mem_flags flags, cl_image_format format, cl_image_desc shape, Data data) {
    cl_image_format formats[1024];
    cl_uint count = 0, found = 0;
    clGetSupportedImageFormats(context, flags, shape.image_type, COUNT(formats), formats, &count);
    for (cl_uint i = 0; i < count && i < COUNT(formats); i++) found |= !memcmp(&formats[i], &format, sizeof format);
    require(found, "an image format");
    replace(memory, clCreateImage(context, flags | (data.bytes ? CL_MEM_COPY_HOST_PTR : 0), &format, &shape, data.bytes, &status), "clCreateImage");
    free(data.room);
}
{%- endif %}
{%- if support.calls("write_mapped") || support.calls("read_mapped") %}

static void copy_mapped(cl_mem memory, cl_map_flags flags, size_t offset, size_t size, void *host) {
    void *mapped;
    CREATE(mapped, clEnqueueMapBuffer, queue, memory, CL_TRUE, flags, offset, size, 0, NULL, NULL);
    flags == CL_MAP_READ ? memcpy(host, mapped, size) : memcpy(mapped, host, size);
    CALL(clEnqueueUnmapMemObject, queue, memory, mapped, 0, NULL, NULL);
    CALL(clFinish, queue);
}
{%- endif %}
{%- if support.calls("write_mapped") %}

static void write_mapped(cl_mem memory, size_t offset, Data data) {
    copy_mapped(memory, CL_MAP_WRITE, offset, data.size, data.bytes);
    free(data.room);
}
{%- endif %}
{%- if support.calls("write_buffer") %}

static void write_buffer(cl_mem memory, size_t offset, Data data) {
    CALL(clEnqueueWriteBuffer, queue, memory, CL_TRUE, offset, data.size, data.bytes, 0, NULL, NULL);
    CALL(clFinish, queue);
    free(data.room);
}
{%- endif %}
{%- if support.calls("fill") %}

static void fill(cl_mem memory, size_t offset, size_t size, Data pattern) {
    CALL(clEnqueueFillBuffer, queue, memory, pattern.bytes, pattern.size, offset, size, 0, NULL, NULL);
    CALL(clFinish, queue);
    free(pattern.room);
}
{%- endif %}
{%- for name in ["read_buffer", "read_mapped", "read_image"] %}
{%- if support.calls(name) %}

static unsigned char *{{ name }}(cl_mem memory, {% if *name == "read_image" %}const size_t *region{% else %}size_t offset{% endif %}, size_t size) {
    unsigned char *bytes = calloc(size, 1);
    if (!bytes) perror("calloc"), end(2);
    phase = "read";
{%- if *name == "read_buffer" %}
    CALL(clEnqueueReadBuffer, queue, memory, CL_TRUE, offset, size, bytes, 0, NULL, NULL);
{%- else if *name == "read_image" %}
    CALL(clEnqueueReadImage, queue, memory, CL_TRUE, SIZES(0, 0, 0), region, 0, 0, bytes, 0, NULL, NULL);
{%- else %}
    copy_mapped(memory, CL_MAP_READ, offset, size, bytes);
{%- endif %}
    phase = "launch";
    return bytes;
}
{%- endif %}
{%- endfor %}
{%- if support.calls("launch") %}

static void use_kernel(size_t slot, const char *name) {
    if (!kernels[slot]) CREATE(kernels[slot], clCreateKernel, program, name);
    kernel = kernels[slot];
}

static void launch(cl_uint dimensions, const size_t *global, const size_t *local, const size_t *offset, int times) {
{%- if support.checks_launch_limits %}
    size_t most, group = 1;
    cl_ulong used = 0, has;
    for (cl_uint i = 0; local && i < dimensions; i++) group *= local[i];
    CALL(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    require(group <= most, "larger work-groups");
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL);
    CALL(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof has, &has, NULL);
    require(used <= has, "more local memory");
{%- endif %}
    cl_event *events = calloc(times, sizeof *events);
    for (int i = 0; i < times; i++)
        CALL(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local, 0, NULL, &events[i]);
    CALL(clFinish, queue);
    for (int i = 0; i < times; i++) {
        CALL(clGetEventInfo, events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        check(status < 0 ? status : CL_SUCCESS, "the kernel's event");
        clReleaseEvent(events[i]);
    }
    free(events);
}
{%- endif %}
{%- if support.calls("set_value") %}

/* Three scalars may be a struct, or a 3-vector, which takes the room of four. */
static void set_value(cl_uint index, Data data) {
    if (data.count != 3 || data.per_item != 1) CALL(clSetKernelArg, kernel, index, data.size, data.bytes);
    else if (clSetKernelArg(kernel, index, data.size, data.bytes)) CALL(clSetKernelArg, kernel, index, 4 * data.stride, data.bytes);
    free(data.room);
}
{%- endif %}
{%- if support.calls("set_sampler") %}

static void set_sampler(cl_uint index, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
    cl_sampler sampler;
    CREATE(sampler, clCreateSampler, context, normalized, addressing, filter);
    CALL(clSetKernelArg, kernel, index, sizeof sampler, &sampler);
}
{%- endif %}
{%- if support.calls("capture_stdout") %}

typedef struct { const char *text; size_t size; } Output;
typedef enum { EXACTLY, LINES_IN_ANY_ORDER, BYTES_IN_ANY_ORDER } Matching;
#define OUTPUT(text) {text, sizeof text - 1}

static FILE *captured;
static int real_stdout;

static void capture_stdout(void) {
    if (!(captured = tmpfile()) || (real_stdout = dup(1)) < 0 || dup2(fileno(captured), 1) < 0) perror("tmpfile"), end(2);
}

static int by_text(const void *first, const void *second) {
    const Output *a = first, *b = second;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size) : memcmp(a->text, b->text, a->size);
}

/* The whole, its lines or its bytes, sorted, and followed by empty pieces. */
static Output *pieces(Output whole, Matching matching) {
    Output *all = calloc(whole.size + 1, sizeof *all);
    size_t count = 0;
    for (size_t i = 0, start = 0; i < whole.size; i++)
        if (i + 1 == whole.size || matching == BYTES_IN_ANY_ORDER || (matching == LINES_IN_ANY_ORDER && whole.text[i] == '\n'))
            all[count++] = (Output){whole.text + start, i + 1 - start}, start = i + 1;
    qsort(all, count, sizeof *all, by_text);
    return all;
}

static void expect_stdout(Matching matching, size_t count, const Output *legal) {
    fflush(NULL);
    size_t size = lseek(1, 0, SEEK_END);
    dup2(real_stdout, 1);
    close(real_stdout);
    char *text = calloc(size + 1, 1);
    rewind(captured);
    Output actual = {text, fread(text, 1, size, captured)}, *got = pieces(actual, matching);
    fclose(captured);
    for (size_t i = 0; i < count; i++) {
        Output *wanted = pieces(legal[i], matching);
        size_t same = 0;
        while (wanted[same].size && !by_text(&wanted[same], &got[same])) same++;
        if (!wanted[same].size && !got[same].size) return;
    }
    printf("FAIL: printf wrote something else\n--- expected\n%.2000s\n--- actual\n%.2000s\n", legal->text, actual.text);
    end(1);
}
{%- endif %}
