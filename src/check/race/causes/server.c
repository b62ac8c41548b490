/* A fork server: a sanitized program starts once, and forks before main for each case.
 *
 * Stdin is empty, and the file "cases" holds HEAP_BYTES, then a line
 * OUTPUT_LIMIT LIMIT_MS MARKED SEED INPUT for each case. Stdout gets, for each, its wait status and
 * three sizes on a line, and then what it wrote to stdout, what it wrote to stderr, and the log of
 * the sanitizers and the probe. */
#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>

enum { INPUT, OUTPUT, LOG, ERRORS, FILES };
/* MARKED is one of these, or the number of a variable. */
enum { NONE = -1, ALL = -2 };

static char cases[1 << 20], bytes[1 << 16], seed[32];
static int marked;

/* A variable that the program has not set holds zeroes, or ones if it is marked. */
void *server_fill(int variable, void *memory, size_t size)
{
    /* To fill an array of negative length would be our error, on the student's line. */
    if (memory && (long)size > 0) memset(memory, marked == variable || marked == ALL, size);
    return memory;
}

void *server_malloc(int variable, size_t size)
{
    return server_fill(variable, malloc(size), size);
}

static void become_case(int files[FILES], long output_limit, long milliseconds)
{
    for (int target = INPUT; target <= LOG; target++) syscall(SYS_dup3, files[target], target, 0);
    /* Descriptor 2 is the log, so the program's own stderr gets another. */
    stderr->_fileno = files[ERRORS];
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){output_limit, output_limit});
    probe_limit_time(milliseconds);
    errno = 0;
}

static void report(int files[FILES], int status)
{
    int order[] = {OUTPUT, ERRORS, LOG};
    long sizes[3];
    for (int i = 0; i < 3; i++) sizes[i] = syscall(SYS_lseek, files[order[i]], 0, SEEK_END);
    syscall(SYS_write, 1, bytes, sprintf(bytes, "%d %ld %ld %ld\n", status, sizes[0], sizes[1], sizes[2]));
    for (int i = 0; i < 3; i++) {
        for (long done = 0, count; done < sizes[i]; done += count) {
            count = syscall(SYS_pread64, files[order[i]], bytes, sizeof bytes, done);
            if (count <= 0 || syscall(SYS_write, 1, bytes, count) != count) _exit(74);
        }
    }
}

/* What a program reads just outside an array is then the same in every case. */
static void clear_stack(size_t size)
{
    char stack[size];
    explicit_bzero(stack, size);
}

/* The destructors of the sanitizers' libraries would take longer than a race. */
static void leave(int status, void *unused)
{
    probe_say_denial();
    fflush(NULL);
    _exit(status);
}

__attribute__((constructor)) static void serve(void)
{
    int list = syscall(SYS_openat, AT_FDCWD, "cases", O_RDONLY), files[FILES];
    if (list < 0) return;
    syscall(SYS_read, list, cases, sizeof cases - 1);
    char *next = cases;
    probe_limit_heap(strtol(next, &next, 10));
    probe_start();
    on_exit(leave, NULL);
    putenv(strcpy(seed, "SEED="));
    for (int i = 0; i < FILES; i++) files[i] = syscall(SYS_memfd_create, "stream", 0);
    clear_stack(1 << 16);

    for (long output_limit; (output_limit = strtol(next, &next, 10)) > 0;) {
        long milliseconds = strtol(next, &next, 10);
        marked = strtol(next, &next, 10);
        sprintf(seed, "SEED=%ld", strtol(next, &next, 10));
        for (int i = 0; i < FILES; i++) {
            syscall(SYS_ftruncate, files[i], 0);
            syscall(SYS_lseek, files[i], 0, SEEK_SET);
        }
        /* Within a case's line, a semicolon stands for a line break. */
        char *input = ++next;
        for (; *next != '\n'; next++) *next = *next == ';' ? '\n' : *next;
        syscall(SYS_pwrite64, files[INPUT], input, next - input, 0);
        /* This loop uses far less than that, and each page that it writes is costly after a fork. */
        clear_stack(1 << 13);

        int status, child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
        if (child == 0) return become_case(files, output_limit, milliseconds);
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, NULL) < 0) _exit(74);
        report(files, status);
        /* Another case would only take as long again. */
        bool has_log = syscall(SYS_lseek, files[LOG], 0, SEEK_END) > 0;
        bool was_stopped = has_log && WIFEXITED(status) && WEXITSTATUS(status) == PROBE_STOPPED;
        if (was_stopped && (marked == NONE || marked == ALL)) break;
    }
    _exit(0);
}
