/* Usage: driver SPARE LIMIT_MS MOST_DEATHS. Each line of the file "requests" is a
 * function's name and its arguments. After what the tools say of a call, descriptor 2 gets the line
 * "== answer KEPT_BYTES ..." or "== died STATUS". A worker process makes the calls, and when it dies the next
 * one goes on. */
#include "driver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/mman.h>

/* A worker that has leaked this much makes way for a fresh one. */
#define MOST_LEAKED (32 << 20)

size_t driver_spare;

static char answer[12000];
static size_t answered;

void driver_answer(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    answered += vsnprintf(answer + answered, sizeof answer - answered, format, arguments);
    va_end(arguments);
}

void driver_answer_bytes(const void *bytes, size_t count)
{
    answer[answered++] = ' ', answer[answered++] = 'x';
    for (const unsigned char *byte = bytes; count--; byte++) {
        answer[answered++] = "0123456789abcdef"[*byte >> 4];
        answer[answered++] = "0123456789abcdef"[*byte & 15];
    }
    answer[answered] = 0;
}

void driver_clear_stack(void)
{
    char stack[2048];
    explicit_bzero(stack, sizeof stack);
    errno = 0;
}

/* `next` is shared with the parent, which learns from it where a worker died. */
static void work(char *volatile *next, bool volatile *is_calling, long milliseconds)
{
    size_t in_use = probe_heap_bytes();
    for (char *end; (end = strchr(*next, '\n')) && in_use < MOST_LEAKED; *next = end + 1) {
        static char request[4096];
        *(char *)mempcpy(request, *next, end - *next) = 0;
        char *arguments = strchr(request, ' ');
        *arguments++ = 0;
        answered = 0;
        probe_limit_time(milliseconds);
        *is_calling = true;
        if (!driver_call_k(request, arguments)) driver_call_hof(request, arguments);
        *is_calling = false;
        size_t before = in_use;
        in_use = probe_heap_bytes();
        probe_say("\n== answer %zu%s\n", in_use > before ? in_use - before : 0, answer);
    }
    exit(0);
}

int main(int argc, char *argv[])
{
    driver_spare = atol(argv[1]);
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    int requests = syscall(SYS_openat, AT_FDCWD, "requests", O_RDONLY), null = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
    /* The file ends in a zero byte. */
    char *text = mmap(NULL, lseek(requests, 0, SEEK_END), PROT_READ, MAP_PRIVATE, requests, 0);
    struct { char *next; bool is_calling; } *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (null < 0 || text == MAP_FAILED || shared == MAP_FAILED) return 74;
    dup2(null, 1);
    stderr->_fileno = null;
    probe_start();
    atexit(probe_say_denial);
    probe_limit_heap(-1);

    shared->next = text;
    for (int deaths = atoi(argv[3]), status; *shared->next && deaths > 0;) {
        char *first = shared->next;
        shared->is_calling = false;
        int worker = fork();
        if (worker == 0) work(&shared->next, &shared->is_calling, atol(argv[2]));
        if (worker < 0 || waitpid(worker, &status, 0) < 0) return 74;
        if (!shared->is_calling && shared->next != first) continue;

        bool was_stopped = WIFEXITED(status) && WEXITSTATUS(status) == PROBE_STOPPED;
        /* A call is blamed only for what it does in a fresh worker, and not for what others left. */
        if (driver_spare && shared->next != first && !was_stopped) {
            probe_say("\n== again\n");
            continue;
        }
        probe_say("\n== died %d\n", status);
        shared->next = strchr(shared->next, '\n') + 1;
        deaths = was_stopped ? 0 : deaths - 1;
    }
    _exit(0);
}
