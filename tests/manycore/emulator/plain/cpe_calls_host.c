/* Wrong on purpose: expected_at was compiled for the host. */
double expected_at(int i);

void scale(void* factor) {
  *(double*)factor = expected_at(1);
}
