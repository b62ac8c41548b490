/* The arguments are DISK SIZE, and NAME SCORE for the newcomer and for each of the list. Then come,
 * each after a '|', the score file's text, with ';' for a line break, and its name. DISK is m
 * (missing), f (file) or u (unwritable). The answer is RESULT SIZE, the score file's text, and
 * NAME SCORE for each of the list. */
#include <stdbool.h>
#include <stdio.h>

#include "hof.h"

#include <errno.h>
#include <fcntl.h>

#include "driver.h"

int their_load(struct player *) __asm__("load") __attribute__((weak));
bool their_save(const struct player *, int) __asm__("save") __attribute__((weak));
bool their_add_player(struct player *, int *, struct player) __asm__("add_player") __attribute__((weak));

/* What a list holds where nothing was set. It is UNSET in evidence.rs. */
#define UNSET '?'

static const char *score_file = "score";
static int opened;

/* A header may name any path, and the tests stay in their folder all the same. */
static const char *own_file(void)
{
    return strchr(score_file, '/') ? "score" : score_file;
}

FILE *__real_fopen(const char *, const char *);

FILE *__wrap_fopen(const char *path, const char *mode)
{
    bool is_own = path && !strcmp(path + (strncmp(path, "./", 2) ? 0 : 2), score_file);
    is_own |= path && !strcmp(path, score_file);
    FILE *file = __real_fopen(is_own ? own_file() : path, mode);
    int error = errno;
    if (path && opened++ < 8) probe_say("\n== opened %s %s %.200s\n", is_own ? "score" : "other", file ? "worked" : "failed", path);
    errno = error;
    return file;
}

static void prepare_disk(char disk, char *text)
{
    char inner[300];
    snprintf(inner, sizeof inner, "%s/full", own_file());
    syscall(SYS_unlinkat, AT_FDCWD, inner, AT_REMOVEDIR);
    syscall(SYS_unlinkat, AT_FDCWD, own_file(), AT_REMOVEDIR);
    syscall(SYS_unlinkat, AT_FDCWD, own_file(), 0);
    if (disk == 'u') {
        /* Unlike a read-only file, a folder with something in it stops root and remove() too. */
        syscall(SYS_mkdirat, AT_FDCWD, own_file(), 0700);
        syscall(SYS_mkdirat, AT_FDCWD, inner, 0700);
    } else if (disk == 'f') {
        for (char *c = text; *c; c++) *c = *c == ';' ? '\n' : *c;
        int file = syscall(SYS_openat, AT_FDCWD, own_file(), O_WRONLY | O_CREAT, 0600);
        syscall(SYS_write, file, text, strlen(text));
        syscall(SYS_close, file);
    }
    opened = 0;
}

static void read_player(char **rest, struct player *player)
{
    strncpy(player->name, strsep(rest, " "), sizeof player->name);
    player->score = atoi(strsep(rest, " "));
}

#define CALL(call) do { \
        driver_clear_stack(); \
        result = (call); \
        DRIVER_INSPECT(result); \
        probe_say_denial(); \
        for (int i = 0; i < size && i < 10; i++) { \
            DRIVER_INSPECT(list[i].score); \
            for (size_t j = 0; j < sizeof list->name && list[i].name[j]; j++) continue; \
        } \
    } while (0)

bool driver_call_hof(const char *function, char *arguments)
{
    char disk = *strsep(&arguments, " ");
    int size = atoi(strsep(&arguments, " ")), result;
    /* The assignment's examples pass lists that are not initialised. Valgrind knows that of fresh
     * memory; without it, junk makes a look at the unused part show every time. */
    struct player *list = malloc(10 * sizeof *list + driver_spare), newcomer = {0};
    if (driver_spare) memset(list, UNSET, 10 * sizeof *list + driver_spare);
    read_player(&arguments, &newcomer);
    for (int i = 0; i < size; i++) read_player(&arguments, &list[i]);
    strsep(&arguments, "|");
    char *old_text = strsep(&arguments, "|");
    score_file = arguments;
    prepare_disk(disk, old_text);

    if (!strcmp(function, "load")) CALL(size = their_load(list));
    else if (!strcmp(function, "save")) CALL(their_save(list, size));
    else CALL(their_add_player(list, &size, newcomer));

    /* A file that was left open fails the memory check, and is written at exit all the same. */
    fflush(NULL);
    static char text[2048];
    int file = syscall(SYS_openat, AT_FDCWD, own_file(), O_RDONLY);
    long length = syscall(SYS_read, file, text, sizeof text);
    if (file >= 0) syscall(SYS_close, file);
    driver_answer(" %d %d", result, size);
    driver_answer_bytes(text, length > 0 ? length : 0);
    for (int i = 0; i < size && i < (driver_spare ? 12 : 10); i++) {
        driver_answer_bytes(list[i].name, strnlen(list[i].name, sizeof list->name < 100 ? sizeof list->name : 100));
        driver_answer(" %d", (int)list[i].score);
    }
    free(list);
    return true;
}
