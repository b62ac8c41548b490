/* Included ahead of an edited copy of a student's source, whose edits call these. */

/* The course's generator, in place of rand(). SEED is in the environment. */
__attribute__((weak)) long long course_state;

static inline int course_rand(void)
{
    extern char *course_getenv(const char *) __asm__("getenv");
    if (course_state == 0) {
        for (char *digit = course_getenv("SEED"); *digit; digit++) course_state = 10 * course_state + *digit - '0';
    }
    course_state = course_state * 16807 % 2147483647;
    return course_state;
}

/* In server.c. Both fill memory that the program has not set, and return it. */
void *server_fill(int variable, void *memory, __SIZE_TYPE__ bytes);
void *server_malloc(int variable, __SIZE_TYPE__ bytes);
