#include <athread.h>

enum { COUNT = 64 * 32 };

double input[COUNT], output[COUNT];

extern void SLAVE_FUN(scale)(void* factor);

double expected_at(int i) {
  return 3.0 * i + (i >> 5);
}

int main(void) {
  double factor = 3;
  int wrong = 0;
  for (int i = 0; i < COUNT; ++i) input[i] = i;
  athread_init();
  athread_spawn(scale, &factor);
  athread_join();
  athread_halt();
  for (int i = 0; i < COUNT; ++i) wrong += output[i] != expected_at(i);
  return wrong != 0;
}
