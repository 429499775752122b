/* A batch goes from its holder along the row to a router, and along that column to its reader. What
 * the reader adds goes back the same way. CPEs that share a row or a column need no router. */
#include "manycore/cpe/slave/exchange.h"

typedef union {
  intv8 bits;
  char bytes[MESSAGE_BYTES];
} Message;

/* One end of a batch. */
typedef struct {
  Side side;
  int count;
  int along_column;
  int place; /* In that column or row, of the next CPE on the way. */
  int hops;
} End;

static inline End end_towards(int self, int other, int prefers_column) {
  const int other_row = other / CPE_SIDE != self / CPE_SIDE;
  const int other_column = other % CPE_SIDE != self % CPE_SIDE;
  const int along_column = prefers_column ? other_row : !other_column;
  const End end = {{0, 0},
                   0,
                   along_column,
                   along_column ? other / CPE_SIDE : other % CPE_SIDE,
                   other_row + other_column};
  return end;
}

static inline void send(intv8 bits, int along_column, int place) {
  if (along_column) {
    simd_putc(bits, place);
  } else {
    simd_putr(bits, place);
  }
}

static inline intv8 receive(int along_column) {
  intv8 bits = simd_set_intv8(0, 0, 0, 0, 0, 0, 0, 0);
  if (along_column) return simd_getc(bits);
  return simd_getr(bits);
}

static inline void pack_and_send(End from, int i, int item_bytes) {
  const int full = MESSAGE_BYTES / item_bytes;
  Message message;
  if (!from.side.list && i + full <= from.count) {
    simd_loadu(message.bits, (int*)value_at(from.side, i, item_bytes));
  } else {
    message.bits = simd_set_intv8(0, 0, 0, 0, 0, 0, 0, 0);
    for (int k = 0; k < full && i + k < from.count; ++k) {
      pass_value(message.bytes + k * item_bytes, value_at(from.side, i + k, item_bytes), item_bytes,
                 0);
    }
  }
  send(message.bits, from.along_column, from.place);
}

static inline void receive_and_unpack(End to, int i, int item_bytes, int adds) {
  const int full = MESSAGE_BYTES / item_bytes;
  Message message;
  message.bits = receive(to.along_column);
  if (!adds && i + full <= to.count) {
    simd_storeu(message.bits, (int*)value_at(to.side, i, item_bytes));
    return;
  }
  for (int k = 0; k < full && i + k < to.count; ++k) {
    pass_value(value_at(to.side, i + k, item_bytes), message.bytes + k * item_bytes, item_bytes,
               adds);
  }
}

/* In each turn every message makes one hop, and the last hops come first. So a get waits only for
 * a put of the turn before, and a put only for a get earlier in this turn: any queue depth will do.
 */
static inline void take_turns(End from, End to, Phase phase, int item_bytes, int adds) {
  const int full = MESSAGE_BYTES / item_bytes;
  const int relay_to = adds ? phase.copies.relay % CPE_SIDE : phase.copies.relay / CPE_SIDE;
  int sent = 0, relayed = -full, received = -full * to.hops;
  while (sent < from.count || relayed < phase.relay_count || received < to.count) {
    if (received >= 0 && received < to.count) receive_and_unpack(to, received, item_bytes, adds);
    if (relayed >= 0 && relayed < phase.relay_count) send(receive(adds), !adds, relay_to);
    if (sent < from.count) pack_and_send(from, sent, item_bytes);
    sent += full, relayed += full, received += full;
  }
}

static void run_phases(const Exchange* exchange, const StepPlan* plan, int first, int end,
                       int adds) {
  const Phase* next = table_of(plan, plan->phases);
  const Phase* const last = next + plan->phases.count;
  const unsigned short* const places = table_of(plan, plan->places);
  const TargetArrays* const moving = adds ? &exchange->added : &exchange->gathered;
  const int self = exchange->self;
  while (next != last && next->number < first) ++next;
  /* A barrier ends each phase, since the next has other senders. */
  for (int p = first; p < end; meet_other_cpes(exchange), ++p) {
    if (next == last || next->number != p) continue;
    const Phase phase = *next++;
    End held = end_towards(self, phase.held.reader, 0);
    End copies = end_towards(self, phase.copies.holder, 1);
    held.count = phase.held.count;
    copies.count = phase.copies.count;
    for (int a = 0; a < moving->count; ++a) {
      char* const local = moving->arrays[a].local;
      const int item_bytes = moving->arrays[a].item_bytes;
      held.side = held_side(local, phase.held, places, item_bytes);
      copies.side = consecutive_side(local, phase.copies.first, item_bytes);
      End from = adds ? copies : held, to = adds ? held : copies;
      if (to.hops == 0 && to.count > 0) {
        pass_values(to.side, from.side, to.count, item_bytes, adds);
        from.count = to.count = 0;
      }
      take_turns(from, to, phase, item_bytes, adds);
    }
  }
}

void gather_by_messages(const Exchange* exchange, const StepPlan* plan, int first, int end) {
  if (plan->gathers) run_phases(exchange, plan, first, end, 0);
}

void finish_by_messages(const Exchange* exchange, const StepPlan* plan, int first) {
  gather_by_messages(exchange, plan, first, plan->phase_count);
  if (plan->scatters) run_phases(exchange, plan, 0, plan->phase_count, 1);
}
