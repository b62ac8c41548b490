/* The arguments are SCORE DY DX SEED CELLS, with '.' for an empty cell. The answer is RESULT SCORE
 * CELLS. */
#include "k.h"

#include "driver.h"

/* Weak, so that a missing function costs only itself. */
bool their_is_game_won(struct game) __asm__("is_game_won") __attribute__((weak));
bool their_is_move_possible(struct game) __asm__("is_move_possible") __attribute__((weak));
bool their_update(struct game *, int, int) __asm__("update") __attribute__((weak));
void their_add_random_tile(struct game *) __asm__("add_random_tile") __attribute__((weak));

static long seed;

/* Takes the place of time(), so that a function that seeds from the clock is judged the same each time. */
long __wrap_time(long *copy)
{
    return copy ? *copy = ++seed : ++seed;
}

/* A repair links these in place of the student's. */
void stand_in_add_random_tile(struct game *game) {}

bool stand_in_is_move_possible(struct game game)
{
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            char here = game.board[y][x];
            if (here == ' ' || (x < 3 && here == game.board[y][x + 1]) || (y < 3 && here == game.board[y + 1][x])) return true;
        }
    }
    return false;
}

#define CALL(call) do { \
        driver_clear_stack(); \
        result = (call); \
        DRIVER_INSPECT(result); \
        probe_say_denial(); \
        DRIVER_INSPECT(game->score); \
        for (int i = 0; i < 16; i++) DRIVER_INSPECT(game->board[i / 4][i % 4]); \
    } while (0)

bool driver_call_k(const char *function, char *arguments)
{
    bool is_update = !strcmp(function, "update"), is_tile = !strcmp(function, "add_random_tile");
    if (!is_update && !is_tile && strncmp(function, "is_", 3)) return false;
    struct game *game = calloc(1, sizeof *game + driver_spare);
    game->score = strtol(arguments, &arguments, 10);
    int dy = strtol(arguments, &arguments, 10), dx = strtol(arguments, &arguments, 10), result;
    seed = strtol(arguments, &arguments, 10);
    for (int i = 0; i < 16; i++) game->board[i / 4][i % 4] = arguments[1 + i] == '.' ? ' ' : arguments[1 + i];
    if (is_tile || is_update) srand(seed), srand48(seed);

    if (is_update) CALL(their_update(game, dy, dx));
    else if (is_tile) CALL((their_add_random_tile(game), 0));
    else if (!strcmp(function, "is_game_won")) CALL(their_is_game_won(*game));
    else CALL(their_is_move_possible(*game));

    char cells[16];
    for (int i = 0; i < 16; i++) cells[i] = game->board[i / 4][i % 4];
    driver_answer(" %d %d", result != 0, (int)game->score);
    driver_answer_bytes(cells, sizeof cells);
    free(game);
    return true;
}
