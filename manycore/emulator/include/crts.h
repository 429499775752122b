/* The emulator's stand-in for the CPEs' side of the SW26010-Pro's <crts.h>. Its transfers take the
 * destination first, and the block before the gap. */
#ifndef TAIFLOW_EMULATOR_CRTS_H
#define TAIFLOW_EMULATOR_CRTS_H

#include <slave.h>

typedef volatile int crts_rply_t;

#define CRTS_tid _PEN
#define CRTS_rid _ROW
#define CRTS_cid _COL

#define CRTS_ssync_array() athread_syn(ARRAY_SCOPE, 0xffff)
#define CRTS_ssync_row() athread_syn(ROW_SCOPE, 0xff)
#define CRTS_ssync_col() athread_syn(COL_SCOPE, 0xff)

#define CRTS_pldm_malloc ldm_malloc
#define CRTS_pldm_free ldm_free
#define CRTS_pldm_get_free_size get_allocatable_size

static inline void CRTS_dma_wait_value(crts_rply_t* reply, int count) {
  while (*reply < count) {
  }
}
#define CRTS_rma_wait_value CRTS_dma_wait_value

#define CRTS_dma_iget_stride(local, memory, bytes, block, gap, reply) \
  athread_get(PE_MODE, memory, local, bytes, reply, 0, gap, block)
#define CRTS_dma_iput_stride(memory, local, bytes, block, gap, reply) \
  athread_put(PE_MODE, local, memory, bytes, reply, gap, block)
#define CRTS_dma_iget(local, memory, bytes, reply) \
  CRTS_dma_iget_stride(local, memory, bytes, 0, 0, reply)
#define CRTS_dma_iput(memory, local, bytes, reply) \
  CRTS_dma_iput_stride(memory, local, bytes, 0, 0, reply)

static inline void CRTS_dma_get(void* local, void* memory, int bytes) {
  crts_rply_t reply = 0;
  CRTS_dma_iget(local, memory, bytes, &reply);
  CRTS_dma_wait_value(&reply, 1);
}

static inline void CRTS_dma_put(void* memory, void* local, int bytes) {
  crts_rply_t reply = 0;
  CRTS_dma_iput(memory, local, bytes, &reply);
  CRTS_dma_wait_value(&reply, 1);
}

int emulator_rma(int is_put, void* local, crts_rply_t* reply, int bytes, int other, void* remote,
                 crts_rply_t* remote_reply);
#define CRTS_rma_iput(...) emulator_rma(1, __VA_ARGS__)
#define CRTS_rma_iget(...) emulator_rma(0, __VA_ARGS__)

#endif
