/* Stands in for the reader of the event log: once the misbehaving driver has noted a reset, it
 * prints an invented event of a TDR. */

#include <io.h>
#include <stdio.h>

int main(void) {
    if (!access("reset", 0))
        puts("<Event><System><Provider Name='Display'/><EventID Qualifiers='0'>4101</EventID></System></Event>");
}
