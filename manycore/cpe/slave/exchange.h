/* How values pass between the holders of targets and the tiles that have copies: by register
 * messages on the SW26010 (messages.c), and by RMA on the SW26010-Pro (remote.c). */
#ifndef TAIFLOW_MANYCORE_CPE_SLAVE_EXCHANGE_H
#define TAIFLOW_MANYCORE_CPE_SLAVE_EXCHANGE_H

#include <slave.h>

#include "manycore/cpe/job.h"
#include "manycore/cpe/slave/vectors.h"

/* The targets of some of a job's arrays, in LDM. */
typedef struct {
  int count;
  struct {
    char* local;
    int item_bytes;
  } arrays[MOST_ARRAYS];
} TargetArrays;

typedef struct {
  int self;
  int cpes;
  void* signals; /* SIGNAL_BYTES, at the same address on every CPE. */
  TargetArrays gathered;
  TargetArrays added;
} Exchange;

/* Every CPE at work makes these calls together. To gather is to fill copies from their holders, in
 * the phases or with the held parcels first .. end-1. To finish is to gather the rest, and then to
 * add the copies of added targets into their holders, in the order of the plan. */
void gather_by_messages(const Exchange* exchange, const StepPlan* plan, int first, int end);
void finish_by_messages(const Exchange* exchange, const StepPlan* plan, int first);
void open_rma(const Exchange* exchange);
/* Once in a step, and it waits for all of this tile's copies. */
void gather_by_rma(const Exchange* exchange, const StepPlan* plan, int first, int end);
void finish_by_rma(const Exchange* exchange, const StepPlan* plan, int first);

static inline const void* table_of(const StepPlan* plan, Table table) {
  return (const int*)plan + table.word;
}

static inline void meet_other_cpes(const Exchange* exchange) {
  const int rows = (1 << exchange->cpes / CPE_SIDE) - 1;
  athread_syn(ARRAY_SCOPE, rows << CPE_SIDE | 0xff);
}

/* The values of one side of a batch, in one array: listed, or else consecutive. */
typedef struct {
  char* local;
  const unsigned short* list;
} Side;

static inline Side consecutive_side(char* local, int first, int item_bytes) {
  const Side side = {local + (long)first * item_bytes, 0};
  return side;
}

static inline Side held_side(char* local, Held held, const unsigned short* places, int item_bytes) {
  const Side listed = {local, places + held.first};
  return held.is_run ? consecutive_side(local, held.first, item_bytes) : listed;
}

static inline char* value_at(Side side, int i, int item_bytes) {
  return side.local + (long)(side.list ? side.list[i] : i) * item_bytes;
}

/* The size of an item tells its type. */
static inline void pass_value(char* to, const char* from, int item_bytes, int adds) {
#define PASS(Type) \
  (adds ? (void)(*(Type*)to += *(const Type*)from) : (void)(*(Type*)to = *(const Type*)from))
  switch (item_bytes) {
    case sizeof(float):
      PASS(float);
      break;
    case sizeof(double):
      PASS(double);
      break;
    case sizeof(floatv4):
      PASS(floatv4);
      break;
    default:
      PASS(doublev4);
  }
#undef PASS
}

static inline void pass_values(Side to, Side from, int count, int item_bytes, int adds) {
  for (int i = 0; i < count; ++i) {
    pass_value(value_at(to, i, item_bytes), value_at(from, i, item_bytes), item_bytes, adds);
  }
}

#endif
