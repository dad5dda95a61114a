/* Read whole numbers to the end of input. Print the largest, or "none". */
#include <stdio.h>

int main(void) {
    // BEGIN SOLUTION
    int largest, number;
    if (scanf("%d", &largest) != 1) {
        puts("none");
        return 0;
    }
    while (scanf("%d", &number) == 1) {
        if (number > largest) largest = number;
    }
    printf("%d\n", largest);
    // END SOLUTION
    return 0;
}
