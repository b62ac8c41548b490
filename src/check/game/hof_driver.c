/* Calls a student's hof.c. Line N of "requests" is FUNCTION SIZE, then NAME SCORE for the newcomer
 * and for each of the list. It runs in folder N, counted from 0, and gets a line RESULT SIZE, then
 * HEX_NAME SCORE for each of the list, in "answers". See k_driver.c for what the two share. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hof.h"
int their_load(struct player *) __asm__("load") __attribute__((weak));
bool their_save(const struct player *, int) __asm__("save") __attribute__((weak));
bool their_add_player(struct player *, int *, struct player)
    __asm__("add_player") __attribute__((weak));

/* All of unistd.h would clash with helpers named read or write. */
int chdir(const char *);

#ifndef HOF_FILE
#define HOF_FILE "score"
#endif

static void driver_read_player(FILE *requests, struct player *player)
{
    char name[30];
    int score;
    if (fscanf(requests, "%29s %d", name, &score) != 2) exit(74);
    snprintf(player->name, sizeof player->name, "%s", name);
    player->score = score;
}

static void driver_write_player(FILE *answers, const struct player *player)
{
    fputs(" 0x", answers);
    for (size_t i = 0; i < sizeof player->name && player->name[i]; i++) {
        fprintf(answers, "%02x", player->name[i] & 0xff);
    }
    fprintf(answers, " %d", (int)player->score);
}

int main(int argc, char *argv[])
{
    size_t spare = argc > 1 ? (size_t)atoi(argv[1]) : 0;
    /* An edited header may name another file, but may not lead us out of the folder. */
    const char *their_file = strchr(HOF_FILE, '/') ? "score" : HOF_FILE;
    FILE *requests = fopen("requests", "r"), *answers = fopen("answers", "w");
    if (!requests || !answers || !freopen("/dev/null", "w", stdout)) return 74;

    char function[32], folder[16];
    int size;
    for (int index = 0; fscanf(requests, "%31s %d", function, &size) == 2; index++) {
        /* The assignment's examples pass lists that are not initialised. Valgrind knows that of
         * fresh memory; without it, junk makes a look at the unused part show every time. */
        struct player *list = malloc(10 * sizeof *list + spare), newcomer = {0};
        if (spare) memset(list, 0x5a, 10 * sizeof *list + spare);
        driver_read_player(requests, &newcomer);
        for (int i = 0; i < size; i++) driver_read_player(requests, &list[i]);

        snprintf(folder, sizeof folder, "%d", index);
        if (chdir(folder) != 0) return 74;
        rename("score", their_file);
        int result;
        if (!strcmp(function, "load") && their_load) {
            result = size = their_load(list);
        } else if (!strcmp(function, "save") && their_save) {
            result = their_save(list, size);
        } else if (!strcmp(function, "add_player") && their_add_player) {
            result = their_add_player(list, &size, newcomer);
        } else {
            fputs("missing\n", answers);
            return 0;
        }
        rename(their_file, "score");
        if (chdir("..") != 0) return 74;

        fprintf(answers, "%d %d", result, size);
        for (int i = 0; i < size && i < 10; i++) driver_write_player(answers, &list[i]);
        fputc('\n', answers);
        fflush(answers);
        free(list);
    }
    return 0;
}
