/* Wrong on purpose: the oldest CPE compiler stops at C99. */
_Static_assert(sizeof(double) == 8, "a double is a lane");
