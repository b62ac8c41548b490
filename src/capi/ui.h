/* The board on the screen. */
#ifndef UI_H
#define UI_H

#include "k.h"

/* Prints the score and the board to stdout. A cell that is not printable ASCII shows as '?'. */
void render(const struct game game);

#endif
