#include "probe.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <sys/time.h>
#include <time.h>
#include <unwind.h>

#define WEAK __attribute__((weak))
#define STACK_BYTES (8ul << 20)
#define MOST_FRAMES 48
#define TRACED_BLOCKS 200000

static char *stack_top;
static double limit_ms, slept_ms;
static size_t heap_limit, heap_bytes;

void probe_say(const char *format, ...)
{
    static char line[16384];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    syscall(SYS_write, 2, line, length < (int)sizeof line ? length : (int)sizeof line - 1);
}

/* An error that comes after a wrong line of output cannot be its cause. */
static long printed(void)
{
    int before = errno;
    long written = syscall(SYS_lseek, 1, 0, SEEK_CUR);
    errno = before;
    return (written < 0 ? 0 : written) + __fpending(stdout);
}

void __asan_on_error(void) { probe_say("\n@@ printed %ld\n", printed()); }
void __ubsan_on_report(void) { __asan_on_error(); }

void probe_say_denial(void)
{
    if (errno == EACCES || errno == EPERM) probe_say("\n@@ denied\n");
}

/* The sanitizers' own report of a bad access takes milliseconds, so the linker sends the program's
 * calls here. Each place in the code is told once for each case. */
static void *told[256];
static int told_count;

static bool is_news(void *place)
{
    for (int i = 0; i < told_count; i++) {
        if (told[i] == place) return false;
    }
    return told_count < 256 && (told[told_count++] = place);
}

WEAK void __asan_get_shadow_mapping(size_t *scale, size_t *offset);

static void say_access(const char *what, unsigned long address, char *place)
{
    enum { FREED = 0xfd, OUT_OF_SCOPE = 0xf8 };
    if (!is_news(place)) return;
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    unsigned char shadow = *(unsigned char *)((address >> scale) + offset);
    if (shadow == FREED || shadow == OUT_OF_SCOPE) what = "dangling";
    probe_say("\n@@ printed %ld\n@@ %s\n#0 %p\n", printed(), what, place - 1);
}

#define ACCESSES(size) \
    void __wrap___asan_report_load##size##_noabort(unsigned long at) { say_access("read", at, __builtin_return_address(0)); } \
    void __wrap___asan_report_store##size##_noabort(unsigned long at) { say_access("write", at, __builtin_return_address(0)); }
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16) ACCESSES(_n)

/* What gcc and clang both hand to UBSan. Bit 0 of info says signed, and the rest is log2 of the bits. */
struct type { unsigned short kind, info; char name[]; };
struct subscript { const char *file; unsigned line, column; struct type *array, *index; };

void __wrap___ubsan_handle_out_of_bounds(struct subscript *subscript, unsigned long raw)
{
    char *place = __builtin_return_address(0);
    if (!is_news(place)) return;
    int spare_bits = 64 - (1 << (subscript->index->info >> 1));
    long index = subscript->index->info & 1 && spare_bits > 0 ? (long)(raw << spare_bits) >> spare_bits : raw;
    probe_say("\n@@ printed %ld\n@@ index %ld %s\n#0 %p\n", printed(), index, subscript->array->name, place - 1);
}

static _Unwind_Reason_Code say_frame(struct _Unwind_Context *context, void *count)
{
    int is_exact;
    unsigned long address = _Unwind_GetIPInfo(context, &is_exact);
    /* A return address may belong to the line after the call. */
    probe_say("#%d 0x%lx\n", ++*(int *)count, address - !is_exact);
    return *(int *)count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void say_trace(const char *what)
{
    int count = 0;
    probe_say_denial();
    probe_say("\n@@ printed %ld\n@@ %s\n", printed(), what);
    fflush(stdout);
    _Unwind_Backtrace(say_frame, &count);
}

static void stop(const char *what)
{
    say_trace(what);
    _exit(PROBE_STOPPED);
}

static void on_crash(int signal, siginfo_t *info, void *context)
{
    unsigned long address = (unsigned long)info->si_addr, depth = (unsigned long)stack_top - address;
    bool is_fault = info->si_code > 0 && info->si_code != SI_KERNEL;
    if (is_fault) probe_say("\n@@ at %lu\n", address);
    if (signal == SIGFPE && is_fault) say_trace("division");
    else if (signal != SIGSEGV && signal != SIGBUS) say_trace("abort");
    else if (is_fault && address < 4096) say_trace("null");
    else if (is_fault && depth - STACK_BYTES / 2 < STACK_BYTES) say_trace("stack");
    else say_trace("address");
    raise(signal);
}

void __assert_fail(const char *text, const char *file, unsigned line, const char *function)
{
    char what[512];
    snprintf(what, sizeof what, "assert %s", text);
    say_trace(what);
    signal(SIGABRT, SIG_DFL);
    abort();
}

/* When the time is up, the next blocks of code are noted. Those of the outermost function among them
 * are the loop. Unlike one stack trace, they are the same whenever the timer strikes. */
static volatile long blocks_left;

void __sanitizer_cov_trace_pc(void)
{
    static void *outermost, *blocks[MOST_FRAMES];
    static int count;
    if (blocks_left == 0) return;
    void *frame = __builtin_frame_address(0), *block = __builtin_return_address(0);
    if (frame > outermost) outermost = frame, count = 0;
    int known = 0;
    while (known < count && blocks[known] != block) known++;
    if (frame == outermost && known == count && count < MOST_FRAMES) blocks[count++] = block;
    if (--blocks_left > 0) return;
    probe_say("\n@@ loop\n");
    for (int i = 0; i < count; i++) probe_say("#%d 0x%lx\n", i, (unsigned long)blocks[i]);
    fflush(stdout);
    _exit(PROBE_STOPPED);
}

static void on_time_up(int signal)
{
    /* An empty loop has no blocks to note. */
    if (blocks_left > 0) stop("spin");
    blocks_left = TRACED_BLOCKS;
}

void probe_limit_time(long milliseconds)
{
    struct itimerval timer = {{0, 200000}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &timer, NULL);
    if (blocks_left > 0) stop("spin");
    limit_ms = milliseconds, slept_ms = 0, told_count = 0;
}

/* A pause counts towards the limit, but takes no time. A student's own function of the name wins. */
static int nap(double milliseconds)
{
    slept_ms += milliseconds;
    if (limit_ms > 0 && slept_ms > limit_ms) stop("sleep");
    return 0;
}

WEAK int pause(void) { return nap(1e12); }
WEAK unsigned sleep(unsigned seconds) { return nap(1e3 * seconds); }
WEAK int usleep(useconds_t microseconds) { return nap(microseconds / 1e3); }
WEAK int nanosleep(const struct timespec *t, struct timespec *left) { return nap(1e3 * t->tv_sec + t->tv_nsec / 1e6); }
WEAK int thrd_sleep(const struct timespec *t, struct timespec *left) { return nap(1e3 * t->tv_sec + t->tv_nsec / 1e6); }

WEAK int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t), void (*)(const void *));
WEAK size_t __sanitizer_get_allocated_size(const void *);
WEAK int __sanitizer_get_ownership(const void *);

static void on_malloc(const void *block, size_t size)
{
    heap_bytes += size;
    if (heap_bytes <= heap_limit) return;
    heap_limit = -1;
    say_trace("heap");
    _exit(1);
}

static void on_free(const void *block)
{
    size_t size = __sanitizer_get_ownership(block) ? __sanitizer_get_allocated_size(block) : 0;
    heap_bytes -= size < heap_bytes ? size : heap_bytes;
}

void probe_limit_heap(size_t bytes)
{
    heap_limit = bytes;
    if (__sanitizer_install_malloc_and_free_hooks) __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

size_t probe_heap_bytes(void)
{
    struct mallinfo heap = mallinfo();
    return heap_bytes + (unsigned)heap.uordblks + (unsigned)heap.hblkhd;
}

void probe_start(void)
{
    static char spare_stack[1 << 17];
    stack_top = __builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction crash = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (int i = 0; i < 5; i++) sigaction(signals[i], &crash, NULL);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_time_up, .sa_flags = SA_RESTART}, NULL);
}
