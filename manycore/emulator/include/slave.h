/* The emulator's stand-in for <slave.h>. */
#ifndef TAIFLOW_EMULATOR_SLAVE_H
#define TAIFLOW_EMULATOR_SLAVE_H

#include <stddef.h>

/* Each CPE finds its own copy of this section in place whenever it runs. */
#define __thread_local __attribute__((section("cpe_ldm")))
#define __thread_local_fix __thread_local

typedef enum { PE_MODE, BCAST_MODE, ROW_MODE, BROW_MODE, RANK_MODE } dma_mode;
typedef enum { DMA_PUT, DMA_GET } DMA_OP;
typedef enum { ROW_SCOPE, COL_SCOPE, ARRAY_SCOPE } scope;

#ifndef __cplusplus

extern int _MYID;
extern char _ROW, _COL, _PEN;

int athread_get_id(int core);
int athread_get(dma_mode mode, void* memory, void* local, int bytes, volatile void* reply,
                char mask, int gap, int block);
int athread_put(dma_mode mode, void* local, void* memory, int bytes, volatile void* reply, int gap,
                int block);
int athread_syn(scope among, int mask);
unsigned atomic_inc1_w(volatile void* word);

void* ldm_malloc(size_t bytes);
void ldm_free(void* block, size_t bytes);
size_t get_allocatable_size(void);

/* The memory fence needs no instruction here. */
__asm__(".macro memb\n.endm");

#endif
#endif
