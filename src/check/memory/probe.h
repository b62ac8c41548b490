/* Linked into a student's program to say where it crashes or spins. Every message goes to
 * descriptor 2 as a line that starts with "@@", followed by a stack trace in the sanitizers' form.
 *
 * A student may have a helper named read, write or wait, so our C files use syscall() instead. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void probe_start(void);
/* Starts anew the count of time that the program computes or asks to sleep. */
void probe_limit_time(long milliseconds);
/* Only for a build with AddressSanitizer. */
void probe_limit_heap(size_t bytes);
size_t probe_heap_bytes(void);
void probe_say(const char *format, ...);
/* Says so if the last call that failed is one that the sandbox denies. */
void probe_say_denial(void);

/* The status of a program whose time is up. */
#define PROBE_STOPPED 125
