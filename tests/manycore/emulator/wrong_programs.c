/* CPE programs that are wrong on purpose. Each gets 64 KB of main memory, and only CPE 9 errs. */
#include <crts.h>
#include <simd.h>
#include <slave.h>

#define WRONG(name)                              \
  static void name##_on_one(int* memory);        \
  void name(void* memory) {                      \
    if (_MYID == 9) name##_on_one((int*)memory); \
  }                                              \
  static void name##_on_one(int* memory)

__thread_local volatile int reply;
__thread_local int buffer[8] __attribute__((aligned(32)));

static void start_get(void* memory, void* local, int bytes) {
  reply = 0;
  athread_get(PE_MODE, memory, local, bytes, &reply, 0, 0, 0);
}

static void start_put(void* local, void* memory, int bytes) {
  reply = 0;
  athread_put(PE_MODE, local, memory, bytes, &reply, 0, 0);
}

static void wait_until(int count) {
  while (reply != count) {
  }
}

/* --- The size of LDM --- */

__attribute__((noinline)) static void use_2_kb_of_stack(int* memory) {
  int local[512];
  start_get(memory, local, sizeof local);
  wait_until(1);
}

WRONG(overflows_ldm) {
  ldm_malloc(get_allocatable_size() - 1024);
  use_2_kb_of_stack(memory);
}

WRONG(overflows_by_variable_length) {
  int local[20000 + *memory];
  for (int i = 0; i < 20000; ++i) local[i] = i;
  *memory = local[*memory];
}

WRONG(ignores_failed_malloc) {
  *(int*)ldm_malloc(65536 - sizeof buffer) = *memory;
}

WRONG(frees_wrong_size) {
  ldm_free(ldm_malloc(64), 32 + *memory);
}

WRONG(overruns_block) {
  ((int*)ldm_malloc(64))[16] = *memory;
}

/* --- Operands of a transfer --- */

WRONG(swaps_operands) {
  start_get(buffer, memory, 32);
}

WRONG(gets_into_main_memory) {
  start_get(memory, memory + 8, 32);
}

WRONG(replies_in_main_memory) {
  athread_get(PE_MODE, memory, buffer, 32, memory + 8, 0, 0, 0);
}

WRONG(gets_odd_length) {
  start_get(memory, buffer, 6);
}

WRONG(gets_odd_address) {
  start_get((char*)memory + 2, buffer, 8);
}

WRONG(gets_with_odd_gap) {
  athread_get(PE_MODE, memory, buffer, 16, &reply, 0, 2, 8);
}

WRONG(gets_nothing) {
  start_get(memory, buffer, 0);
}

WRONG(loads_misaligned) {
  intv8 v;
  simd_load(v, buffer + 4 + *memory);
  *memory = v[0];
}

/* --- Waiting --- */

WRONG(reads_too_early) {
  start_get(memory, buffer, 32);
  memory[8] = buffer[7];
}

WRONG(overwrites_too_early) {
  start_put(buffer, memory, 32);
  buffer[7] = 1;
}

static void start_two_gets(int* memory) {
  start_get(memory, buffer, 16);
  athread_get(PE_MODE, memory + 4, buffer + 4, 16, &reply, 0, 0, 0);
}

WRONG(expects_gets_in_order) {
  start_two_gets(memory);
  wait_until(1);
  memory[8] = buffer[0];
}

WRONG(expects_the_last_get_first) {
  start_two_gets(memory);
  while (reply < 1) {
  }
  memory[8] = buffer[4];
}

WRONG(expects_each_count) {
  for (int turn = 0; turn < 2; ++turn) {
    start_two_gets(memory);
    wait_until(1);
    wait_until(2);
  }
}

WRONG(gets_what_it_puts) {
  start_put(buffer, memory, 16);
  athread_get(PE_MODE, memory + 3, buffer + 4, 16, &reply, 0, 0, 0);
}

WRONG(loads_what_it_puts) {
  start_put(buffer, memory, 16);
  buffer[4] = memory[3];
}

WRONG(forgets_to_zero_reply) {
  start_get(memory, buffer, 32);
  wait_until(1);
  athread_get(PE_MODE, memory, buffer, 32, &reply, 0, 0, 0);
  wait_until(1);
}

WRONG(resets_reply_in_flight) {
  start_get(memory, buffer, 16);
  start_get(memory, buffer + 4, 16);
}

WRONG(waits_without_volatile) {
  int plain = 0;
  athread_get(PE_MODE, memory, buffer, 32, &plain, 0, 0, 0);
  while (plain != 1) {
  }
}

WRONG(returns_too_early) {
  start_put(buffer, memory, 32);
}

/* --- Main memory that CPEs share --- */

void write_one_place(void* memory) {
  if (_MYID != 9 && _MYID != 20) return;
  start_put(buffer, (int*)memory + _MYID / 4, 32);
  wait_until(1);
}

void meet_before_put_ends(void* memory) {
  if (_MYID == 9) start_put(buffer, memory, 32);
  athread_syn(ARRAY_SCOPE, 0xffff);
  if (_MYID == 20) start_get(memory, buffer, 32);
  if (_MYID == 9 || _MYID == 20) wait_until(1);
}

void meet_in_rows_only(void* memory) {
  if (_MYID == 9) *(int*)memory = 1;
  athread_syn(ROW_SCOPE, 0xff);
  if (_MYID == 20) buffer[0] = *(int*)memory;
}

/* --- Messages and barriers --- */

WRONG(sends_to_itself) {
  simd_putr(*memory, 1);
}

WRONG(sends_to_a_cpe_number) {
  simd_putc(*memory, 17);
}

WRONG(sends_unread) {
  simd_putc(*memory, 2);
}

WRONG(receives_unsent) {
  *memory = simd_getr(*memory);
}

/* CPEs 8 and 9 each send *count messages before they receive any. */
void send_before_receiving(void* count) {
  const int messages = *(int*)count;
  if (_MYID != 8 && _MYID != 9) return;
  for (int i = 0; i < messages; ++i) simd_putr(i, 1 - _COL);
  for (int i = 0; i < messages; ++i) buffer[0] = simd_getr(buffer[0]);
}

/* Keeps whichever message comes first. */
void depend_on_arrival(void* first) {
  if (_ROW != 0) return;
  if (_COL != 0) simd_putr(_MYID, 0);
  for (int i = 0; _COL == 0 && i < 7; ++i) buffer[i] = simd_getr(buffer[i]);
  if (_COL == 0) *(int*)first = buffer[0];
}

void skip_barrier(void* memory) {
  if (_MYID != 9 + *(int*)memory) athread_syn(ARRAY_SCOPE, 0xffff);
}

WRONG(masks_itself_out) {
  athread_syn(ROW_SCOPE, 0xfd + *memory);
}

/* --- What else a laptop would forgive --- */

WRONG(relies_on_zeroed_ldm) {
  *memory = *(int*)ldm_malloc(4);
}

WRONG(computes_nan) {
  const float zero = (float)*memory;
  *(float*)memory = zero / zero; /* NOLINT(misc-redundant-expression): it makes a NaN. */
}

WRONG(computes_denormal) {
  *(float*)memory = (1e-30F + (float)*memory) * 1e-10F;
}

/* --- RMA, from CPE 9 to CPE 20. Int 0 chooses the mistake. --- */

void misuses_rma(void* memory) {
  const int mistake = *(int*)memory;
  int* const heap = ldm_malloc(3 * sizeof(int));
  crts_rply_t* const replies = heap + 1;
  heap[0] = replies[0] = 0;
  if (mistake != 0) replies[1] = 0;
  CRTS_ssync_array();
  if (_MYID == 9) {
    CRTS_rma_iput(heap, &replies[0], sizeof(int), mistake == 1 ? 64 : 20, heap, &replies[1]);
    CRTS_rma_wait_value(&replies[0], 1);
  }
  CRTS_ssync_array();
  if (_MYID == 20 && mistake == 2) ((int*)memory)[1] = heap[0];
}
