/* The driver calls a student's functions. driver.c runs the requests, and k_driver.c and
 * hof_driver.c, which are compiled with the project's own headers if those differ, make the calls. */
#include "probe.h"

/* Each returns false if the request is not for one of its functions. */
bool driver_call_k(const char *function, char *arguments);
bool driver_call_hof(const char *function, char *arguments);

/* Adds to the answer. */
void driver_answer(const char *format, ...);
void driver_answer_bytes(const void *bytes, size_t count);
/* Zeroes the stack and errno, so that what a call finds there does not depend on the last one. */
void driver_clear_stack(void);

/* Bytes after the caller's data, in which an overrun fails no more than the memory check. */
extern size_t driver_spare;

/* Makes valgrind speak up if a result is uninitialised. It tells each place in the code only once,
 * hence a macro. */
#define DRIVER_INSPECT(value) do { if ((value) == 42) __asm__ volatile(""); } while (0)
