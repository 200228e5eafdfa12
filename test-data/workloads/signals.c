/* signals: prints "ready", then the number of each catchable signal as it arrives, until SIGWINCH.
 *
 * build: gcc -O2 signals.c -o signals */
#include <signal.h>
#include <stdio.h>

int main(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("ready");
    for (int number; (number = sigwaitinfo(&all, NULL)) != SIGWINCH;)
        if (number > 0) printf("%d\n", number);
    return 0;
}
