/* The rules of K. */
#ifndef K_H
#define K_H

#include <stdbool.h>

#define SIZE 4

/* A cell is a capital letter, or ' ' when empty. Z and all other bytes slide but never merge. */
struct game {
    char board[SIZE][SIZE];
    int score;
};

/* Puts an A or a B on an empty cell, drawn with rand(). With a full board or NULL it does
 * nothing, and draws nothing. */
void add_random_tile(struct game *game);

/* Slides and merges the tiles, adds the merged tiles' values to the score (which stops at
 * INT_MAX), and returns whether the board changed. It adds no tile.
 * One of dy and dx must be 0, and the other -1 (up, left) or 1 (down, right). With anything else,
 * or NULL, it changes nothing and returns false. */
bool update(struct game *game, int dy, int dx);

/* Whether a cell is empty or two neighbours can merge. */
bool is_move_possible(const struct game game);

/* Whether a K is on the board. */
bool is_game_won(const struct game game);

#endif
