/* The hall of fame: the ten best players. Every list has room for ten, of which only the first
 * `size` need be initialised. */
#ifndef HOF_H
#define HOF_H

#include <stdbool.h>

#define HOF_FILE "score"
#define DELIMITER " "

/* A name with no terminator counts as its first 29 bytes. */
struct player {
    char name[30];
    int score;
};

/* Reads the first ten records of HOF_FILE, orders them best first, and returns their number.
 * Returns -1, and leaves the list alone, if the file cannot be read or the list is NULL. */
int load(struct player list[]);

/* Replaces HOF_FILE with the list, best first. Names lose their control characters, and blanks
 * become '_'. If the old file held more than load() returns, a copy stays beside it, and stderr
 * says so. Returns false, and leaves the file alone, if it cannot be written, the list is NULL, or
 * size is outside 0 to 10. */
bool save(const struct player list[], const int size);

/* Puts the player before the first score that is not higher, and returns whether that is among
 * the first ten places. Returns false, and changes nothing, for NULL or for *size outside 0 to 10:
 * so turn a -1 from load() into 0 first. */
bool add_player(struct player list[], int *size, const struct player player);

#endif
