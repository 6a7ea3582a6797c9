/* A process that a driver starts and leaves behind. */

#include <windows.h>

int main(void) { Sleep(600000); }
