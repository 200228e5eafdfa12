/* Enters 400 regions 20 times each, over 4 s, and then kills its collector. */
#include <jcollect.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    for (int step = 0; step < 20; step++) {
        for (int i = 0; i < 400; i++) {
            char name[16];
            sprintf(name, "r%d", i);
            jcollect_begin(name), jcollect_end(name);
        }
        usleep(200000);
    }
    sleep(2);
    return kill(getppid(), SIGKILL);
}
