/* Calls a student's k.c. Each line of "requests" is FUNCTION CELLS SCORE DY DX, with '.' for an
 * empty cell, and gets a line RESULT SCORE HEX_CELLS in "answers". */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Their header gives the layout. The prototypes are the course's whatever it says, and weak, so
 * that a changed or missing function costs only itself. */
#include "k.h"
bool their_is_game_won(struct game) __asm__("is_game_won") __attribute__((weak));
bool their_is_move_possible(struct game) __asm__("is_move_possible") __attribute__((weak));
bool their_update(struct game *, int, int) __asm__("update") __attribute__((weak));

int main(int argc, char *argv[])
{
    /* Room after the struct keeps an overrun from failing more than the memory check. */
    size_t spare = argc > 1 ? (size_t)atoi(argv[1]) : 0;
    FILE *requests = fopen("requests", "r"), *answers = fopen("answers", "w");
    if (!requests || !answers || !freopen("/dev/null", "w", stdout)) return 74;

    char function[32], cells[17];
    int score, dy, dx;
    while (fscanf(requests, "%31s %16s %d %d %d", function, cells, &score, &dy, &dx) == 5) {
        struct game *game = calloc(1, sizeof *game + spare);
        for (int i = 0; i < 16; i++) game->board[i / 4][i % 4] = cells[i] == '.' ? ' ' : cells[i];
        game->score = score;

        bool result;
        if (!strcmp(function, "update") && their_update) {
            result = their_update(game, dy, dx);
        } else if (!strcmp(function, "is_game_won") && their_is_game_won) {
            result = their_is_game_won(*game);
        } else if (!strcmp(function, "is_move_possible") && their_is_move_possible) {
            result = their_is_move_possible(*game);
        } else {
            fputs("missing\n", answers);
            return 0;
        }

        fprintf(answers, "%d %d ", result, (int)game->score);
        for (int i = 0; i < 16; i++) fprintf(answers, "%02x", game->board[i / 4][i % 4] & 0xff);
        /* Flushed, so that the count of answers says which call crashed. */
        fputc('\n', answers);
        fflush(answers);
        free(game);
    }
    return 0;
}
