/* ---- Values ---- */

/* kind: 'i' signed, 'u' unsigned, 'f' floating point */
typedef struct { char kind; size_t size, offset; } Scalar;
/* Items of one type, as a little-endian device holds them. */
typedef struct { Scalar scalars[{{ support.max_scalars_per_item }}]; size_t per_item, stride, count, size; unsigned char *bytes, *room; } Data;
{%- if support.calls("values") || support.calls("ramp") || support.compares_values() %}

static Scalar scalar_at(const Data *data, size_t index) {
    Scalar scalar = data->scalars[index % data->per_item];
    scalar.offset += index / data->per_item * data->stride;
    return scalar;
}
{%- endif %}

/* `type` is "int" or "float3", or the members of a struct: "char float4". */
static Data zeros(const char *type, size_t items) {
    static const struct { const char *name; char kind; size_t size; } known[] = {
        {"char", 'i', 1}, {"uchar", 'u', 1}, {"short", 'i', 2}, {"ushort", 'u', 2},
        {"int", 'i', 4},  {"uint", 'u', 4},  {"long", 'i', 8},  {"ulong", 'u', 8},
        {"half", 'f', 2}, {"float", 'f', 4}, {"double", 'f', 8},
    };
    Data data = {.per_item = 0};
    size_t widest = 1;
    for (; *type; type += strcspn(type, " "), type += strspn(type, " ")) {
        size_t k = 0;
        while (strncmp(type, known[k].name, strlen(known[k].name))) k++;
        size_t width = strtoul(type + strlen(known[k].name), NULL, 10), lanes = width ? width : 1;
        size_t room = known[k].size * (lanes == 3 ? 4 : lanes), start = (data.stride + room - 1) / room * room;
        for (size_t lane = 0; lane < lanes; lane++)
            data.scalars[data.per_item++] = (Scalar){known[k].kind, known[k].size, start + lane * known[k].size};
        data.stride = start + room;
        if (room > widest) widest = room;
    }
    data.stride = (data.stride + widest - 1) / widest * widest;
    data.count = items * data.per_item;
    data.size = items * data.stride;
    /* Page-aligned for CL_MEM_USE_HOST_PTR. The function that is given the data frees its room. */
    data.room = calloc(data.size + 8192, 1);
    if (!data.room) perror("calloc"), end(2);
    data.bytes = data.room + 4096 - (uintptr_t)data.room % 4096;
    return data;
}
{%- if support.calls("decoded") %}

/* The case's data files are at the end of this program, as lines of Base64. */
{%- for _ in data_files %}
extern const char *const file_{{ loop.index0 }}[];
{%- endfor %}

static Data decoded(const char *type, size_t items, const char *const *lines) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Data data = zeros(type, items);
    unsigned char *next = data.bytes;
    for (unsigned bits = 0, count = 0; *lines; lines++)
        for (const char *digit = *lines; *digit && *digit != '='; digit++) {
            bits = bits << 6 | (unsigned)(strchr(digits, *digit) - digits), count += 6;
            if (count >= 8) count -= 8, *next++ = (unsigned char)(bits >> count);
        }
    return data;
}
{%- endif %}
{%- if support.calls("values") || support.calls("ramp") %}

static uint64_t float_bits(double value, size_t size) {
    uint64_t bits = 0;
    float narrow = (float)value;
    if (size > 2) return memcpy(&bits, size == 4 ? (void *)&narrow : (void *)&value, size), bits;
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    bits = isnan(value) ? 0x7e00 : fabs(value) >= 65520 ? 0x7c00
         : (uint64_t)(((exponent + 14) << 10) + nearbyint(ldexp(fabs(value), 10 - exponent)));
    return bits | (signbit(value) ? 0x8000 : 0);
}
{%- endif %}
{%- if support.calls("values") %}

/* The numbers repeat until all items are filled. */
static Data values(const char *type, size_t items, const char *numbers) {
    Data data = zeros(type, items);
    char *next = (char *)numbers;
    for (size_t i = 0; i < data.count; i++) {
        Scalar scalar = scalar_at(&data, i);
        if (!*next && i % data.per_item == 0) {
            for (size_t done = scalar.offset; done < data.size; done *= 2)
                memcpy(data.bytes + done, data.bytes, done < data.size - done ? done : data.size - done);
            break;
        }
        if (!*next) next = (char *)numbers;
        uint64_t bits = scalar.kind != 'f' ? strtoull(next, &next, 10)
                      : float_bits(scalar.size == 8 ? strtod(next, &next) : strtof(next, &next), scalar.size);
        memcpy(data.bytes + scalar.offset, &bits, scalar.size);
    }
    return data;
}
{%- endif %}
{%- if support.calls("rotated") %}

/* The same numbers, with the first few moved to the end. The next call frees them. */
static const char *rotated(const char *numbers, size_t moved) {
    static char *text;
    const char *rest = numbers;
    if (!moved) return numbers;
    while (moved--) rest = strchr(rest, ' ') + 1;
    if (!(text = realloc(text, strlen(numbers) + 1))) perror("realloc"), end(2);
    sprintf(text, "%s %.*s", rest, (int)(rest - numbers - 1), numbers);
    return text;
}
{%- endif %}
{%- if support.calls("ramp") %}

static Data ramp(const char *type, size_t items, int64_t start, int64_t step) {
    Data data = zeros(type, items);
    for (size_t i = 0; i < data.count; i++) {
        Scalar scalar = scalar_at(&data, i);
        uint64_t bits = (uint64_t)start + (uint64_t)step * i;
        if (scalar.kind == 'f') bits = float_bits((double)(int64_t)bits, scalar.size);
        memcpy(data.bytes + scalar.offset, &bits, scalar.size);
    }
    return data;
}
{%- endif %}
{%- if support.compares_values() %}

/* ulp counts representable values; gaps measures in the gap above the expected value. */
typedef struct { uint64_t ulp; double gaps, absolute; int any_order, inverted; size_t first; } Rule;

static long double number_of(Scalar scalar, uint64_t bits) {
    uint64_t sign = (uint64_t)1 << (8 * scalar.size - 1);
    union { uint64_t bits; float narrow; double wide; } as = {bits};
    if (scalar.kind != 'f') return scalar.kind == 'i' && bits & sign ? -(long double)(2 * sign - bits) : (long double)bits;
    if (scalar.size > 2) return scalar.size == 4 ? as.narrow : as.wide;
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits & sign ? -size : size;
}

static int accepts(Rule rule, Scalar scalar, uint64_t expected, uint64_t actual) {
    long double wanted = number_of(scalar, expected), got = number_of(scalar, actual);
    if (scalar.kind != 'f') return expected == actual || (rule.absolute > 0 && fabsl(wanted - got) <= rule.absolute);
    if (!isfinite(wanted) || !isfinite(got)) return wanted == got || (isnan(wanted) && isnan(got));
    uint64_t sign = (uint64_t)1 << (8 * scalar.size - 1), a = expected & ~sign, b = actual & ~sign;
    uint64_t steps = (expected ^ actual) & sign ? a + b : a > b ? a - b : b - a;
    long double neighbour = number_of(scalar, expected + 1);
    if (!isfinite(neighbour)) neighbour = number_of(scalar, expected - 1);
    return steps <= rule.ulp || fabsl(wanted - got) <= rule.absolute + rule.gaps * fabsl(neighbour - wanted);
}

static int by_bits(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static size_t count_wrong(const unsigned char *actual, const Data *legal, Rule rule, size_t shown) {
    if (!memcmp(actual, legal->bytes, legal->size)) return 0;
    uint64_t *wanted = calloc(2 * legal->count, sizeof *wanted);
    if (!wanted) perror("calloc"), end(2);
    uint64_t *got = wanted + legal->count;
    size_t wrong = 0;
    for (size_t i = 0; i < legal->count; i++) {
        Scalar scalar = scalar_at(legal, i);
        memcpy(&wanted[i], legal->bytes + scalar.offset, scalar.size);
        memcpy(&got[i], actual + scalar.offset, scalar.size);
    }
    if (rule.any_order) qsort(wanted, legal->count, sizeof *wanted, by_bits), qsort(got, legal->count, sizeof *got, by_bits);
    for (size_t i = 0; i < legal->count; i++) {
        Scalar scalar = scalar_at(legal, i);
        int digits = scalar.kind != 'f' ? 20 : scalar.size == 8 ? 17 : 9;
        if (!accepts(rule, scalar, wanted[i], got[i]) && wrong++ < shown)
            printf("  element %zu: expected %.*Lg, actual %.*Lg\n", rule.first + i,
                   digits, number_of(scalar, wanted[i]), digits, number_of(scalar, got[i]));
    }
    free(wanted);
    return wrong;
}
{%- endif %}
{%- if support.calls("expect_piece") %}

static size_t wrong_in_pieces;

/* Compares one piece of large memory, which starts at the item `at`. */
static void expect_piece(const char *subject, unsigned char *actual, Rule rule, size_t at, Data legal) {
    rule.first += at * legal.per_item;
    if (!wrong_in_pieces && count_wrong(actual, &legal, rule, 0)) printf("FAIL: %s\n", subject);
    wrong_in_pieces += count_wrong(actual, &legal, rule, wrong_in_pieces < 16 ? 16 - wrong_in_pieces : 0);
    free(legal.room);
    free(actual);
}

static void expect_no_wrong_piece(size_t compared) {
    if (wrong_in_pieces) printf("  %zu of %zu wrong\n", wrong_in_pieces, compared), end(1);
}
{%- endif %}
{%- if support.calls("expect") %}

/* The memory must match one of the legal outcomes. */
static void expect(const char *subject, unsigned char *actual, Rule rule, size_t count, const Data *legal) {
    int matches = 0;
    for (size_t i = 0; i < count; i++) matches |= !count_wrong(actual, &legal[i], rule, 0);
    if (matches == rule.inverted) {
        printf("FAIL: %s%s\n", subject, matches ? " has the values that it must not have" : "");
        printf("  %zu of %zu wrong\n", count_wrong(actual, legal, rule, 16), legal->count);
        end(1);
    }
    for (size_t i = 0; i < count; i++) free(legal[i].room);
    free(actual);
}
{%- endif %}

