/* ui.h for a program that passes render a pointer, as the assignment's text has it. Link with
 * ui_pointer.o instead of ui.o. */
#ifndef UI_H
#define UI_H

#include "k.h"

/* Prints what the render of ui.h prints. With NULL it prints nothing. */
void render(const struct game *game);

#endif
