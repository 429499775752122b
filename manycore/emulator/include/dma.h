/* The emulator's stand-in for <dma.h>: transfers by descriptor. */
#ifndef TAIFLOW_EMULATOR_DMA_H
#define TAIFLOW_EMULATOR_DMA_H

#include <slave.h>

/* A vector, as the vendor's is. */
typedef long dma_desc __attribute__((vector_size(8 * sizeof(long))));
enum {
  DESCRIBED_OP,
  DESCRIBED_MODE,
  DESCRIBED_SIZE,
  DESCRIBED_REPLY,
  DESCRIBED_BLOCK,
  DESCRIBED_GAP,
  DESCRIBED_MASK
};

#define dma_set_op(descriptor, op) ((*(descriptor))[DESCRIBED_OP] = (op))
#define dma_set_mode(descriptor, mode) ((*(descriptor))[DESCRIBED_MODE] = (mode))
#define dma_set_size(descriptor, bytes) ((*(descriptor))[DESCRIBED_SIZE] = (bytes))
#define dma_set_reply(descriptor, reply) ((*(descriptor))[DESCRIBED_REPLY] = (long)(reply))
#define dma_set_bsize(descriptor, block) ((*(descriptor))[DESCRIBED_BLOCK] = (block))
#define dma_set_stepsize(descriptor, gap) ((*(descriptor))[DESCRIBED_GAP] = (gap))
#define dma_set_mask(descriptor, mask) ((*(descriptor))[DESCRIBED_MASK] = (mask))
#define dma_descriptor_init(descriptor, reply) \
  (*(descriptor) = (dma_desc){0}, dma_set_reply(descriptor, reply))

/* Main memory comes first, whatever the direction. */
static inline int dma(dma_desc d, long memory, long local) {
  const dma_mode mode = (dma_mode)d[DESCRIBED_MODE];
  const int bytes = (int)d[DESCRIBED_SIZE], gap = (int)d[DESCRIBED_GAP],
            block = (int)d[DESCRIBED_BLOCK];
  void* const reply = (void*)d[DESCRIBED_REPLY];
  if (d[DESCRIBED_OP] == DMA_PUT) {
    return athread_put(mode, (void*)local, (void*)memory, bytes, reply, gap, block);
  }
  return athread_get(mode, (void*)memory, (void*)local, bytes, reply, (char)d[DESCRIBED_MASK], gap,
                     block);
}

static inline void dma_wait(volatile void* reply, int count) {
  while (*(volatile int*)reply != count) {
  }
}

#endif
