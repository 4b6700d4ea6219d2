/* Takes the first empty square. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char cells[226], mark;
    int win;
    while (scanf("%225s %c %d", cells, &mark, &win) == 3) {
        int size = 3, empty = (int)strcspn(cells, ".");
        while (size * size < (int)strlen(cells)) size++;
        printf("move %d %d\n", empty / size, empty % size);
        fflush(stdout);
    }
    return 0;
}
