/* Correct CPE programs. Each gets an array of ints in main memory. */
#include <crts.h>
#include <dma.h>
#include <simd.h>
#include <slave.h>

static void wait_until(const volatile int* reply, int count) {
  while (*reply != count) {
  }
}

/* CPE 0 gets blocks of 2 ints with gaps of 3, and puts them from int 100 on with gaps of 1. */
void copy_with_strides(void* memory) {
  int local[6];
  volatile int reply = 0;
  if (_MYID != 0) return;
  athread_get(PE_MODE, memory, local, sizeof local, &reply, 0, 12, 8);
  wait_until(&reply, 1);
  athread_put(PE_MODE, local, (int*)memory + 100, sizeof local, &reply, 4, 8);
  wait_until(&reply, 2);
}

/* CPE 0 broadcasts int 64 along its row, that row down its columns, and all store it plus their id.
 */
void broadcast(void* memory) {
  int value = _MYID == 0 ? ((int*)memory)[64] : 0;
  if (_MYID == 0) simd_putr(value, 8);
  if (_ROW == 0 && _COL != 0) value = simd_getr(value);
  if (_ROW == 0) simd_putc(value, 8);
  if (_ROW != 0) value = simd_getc(value);
  ((int*)memory)[_MYID] = value + _MYID;
}

/* A barrier of rows and then one of columns order any two CPEs. */
void reverse_through_memory(void* memory) {
  ((int*)memory)[64 + _MYID] = _MYID;
  athread_syn(ROW_SCOPE, 0xff);
  athread_syn(COL_SCOPE, 0xff);
  ((int*)memory)[_MYID] = ((int*)memory)[127 - _MYID];
}

/* The CPEs take turns, the last first, by a flag in main memory. */
void take_turns(void* memory) {
  volatile int* const turn = (int*)memory + 64;
  wait_until(turn, 63 - _MYID);
  ((int*)memory)[_MYID] = *turn;
  *turn = 64 - _MYID;
}

/* The first ints give the number of CPEs, and the gets, the puts and the bytes of a turn. The
 * transfers of all 100 turns reach from byte 128 plus the next int on, and each is waited for. */
void stream(void* memory) {
  const int* const order = memory;
  const int cpes = order[0], gets = order[1], puts = order[2], bytes = order[3];
  if (_MYID >= cpes) return;
  char* const own = (char*)memory + 128 + order[4] + 16384L * _MYID;
  void* const local = ldm_malloc(bytes);
  volatile int reply = 0;
  for (int done = 0; done < 100 * (gets + puts); ++done) {
    if (done % (gets + puts) < gets) {
      athread_get(PE_MODE, own, local, bytes, &reply, 0, 0, 0);
    } else {
      athread_put(PE_MODE, local, own, bytes, &reply, 0, 0);
    }
    wait_until(&reply, done + 1);
  }
  ldm_free(local, bytes);
}

/* As many turns as int 0 says, each with one multiplication and one division. */
void multiply_and_divide(void* memory) {
  const int turns = *(int*)memory;
  double x = _MYID + 1;
  for (int turn = 0; turn < turns; ++turn) x = 3 / (x * 7);
  if (x < 0) *(int*)memory = 0;
}

/* CPE 0 gets two blocks of 2 ints with a gap of 1, and puts them from int 100 on. */
void copy_by_descriptor(void* memory) {
  int local[4];
  volatile int reply = 0;
  dma_desc descriptor;
  if (_MYID != 0) return;
  dma_descriptor_init(&descriptor, &reply);
  dma_set_op(&descriptor, DMA_GET);
  dma_set_mode(&descriptor, PE_MODE);
  dma_set_size(&descriptor, sizeof local);
  dma_set_bsize(&descriptor, 8);
  dma_set_stepsize(&descriptor, 4);
  dma(descriptor, (long)memory, (long)local);
  dma_wait(&reply, 1);
  dma_set_op(&descriptor, DMA_PUT);
  dma_set_stepsize(&descriptor, 0);
  dma(descriptor, (long)((int*)memory + 100), (long)local);
  dma_wait(&reply, 2);
}

static __thread_local int shown;
static __thread_local crts_rply_t others;

/* Each CPE puts its number into the heap of the ninth after it, and gets that one's static number.
 */
void pass_round_by_rma(void* memory) {
  int* const heap = CRTS_pldm_malloc(8);
  const int other = (CRTS_tid + 9) % 64;
  crts_rply_t own = 0;
  shown = CRTS_tid;
  others = 0;
  CRTS_ssync_array();
  CRTS_rma_iput(&shown, &own, sizeof(int), other, heap, &others);
  CRTS_rma_iget(heap + 1, &own, sizeof(int), other, &shown, &others);
  CRTS_rma_wait_value(&own, 2);
  CRTS_rma_wait_value(&others, 2);
  heap[0] = 100 * heap[0] + heap[1];
  CRTS_dma_put((int*)memory + CRTS_tid, heap, sizeof(int));
  CRTS_pldm_free(heap, 8);
}
