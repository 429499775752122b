/* A holder packs each batch into its mailbox and signals the reader. A reader polls its signals in
 * turn and takes the batches that are ready, with no barrier. What it adds goes back into the same
 * part of the mailbox, so that each sender has a buffer and a flag of its own. */
#include <crts.h>

#include "manycore/cpe/slave/exchange.h"

typedef struct {
  crts_rply_t own;    /* Counts the transfers that this CPE started. */
  crts_rply_t served; /* And those by which others read its mailbox. */
  int started;
  int offered;
  int token;
  struct {
    int token;
    crts_rply_t ready;
    crts_rply_t delivered;
  } from[CPE_COUNT];
} Signals;

typedef char SignalsFit[sizeof(Signals) <= SIGNAL_BYTES ? 1 : -1];

static void wait_for(crts_rply_t* reply, int count) {
  CRTS_rma_wait_value(reply, count);
  __asm__ __volatile__("memb" : : : "memory");
}

void open_rma(const Exchange* exchange) {
  int* const words = exchange->signals;
  for (unsigned i = 0; i < sizeof(Signals) / sizeof(int); ++i) words[i] = 0;
  meet_other_cpes(exchange);
}

/* Packs a batch into the mailbox, or adds it from there into the held targets. */
static void pass_parcel(const TargetArrays* moving, const StepPlan* plan, HeldParcel parcel,
                        int adds) {
  for (int a = 0; a < moving->count; ++a) {
    char* const local = moving->arrays[a].local;
    const int item_bytes = moving->arrays[a].item_bytes;
    const Side held = held_side(local, parcel.held, table_of(plan, plan->places), item_bytes);
    const Side mailbox = consecutive_side(local, parcel.mailbox, item_bytes);
    pass_values(adds ? held : mailbox, adds ? mailbox : held, parcel.held.count, item_bytes, adds);
  }
}

static void offer(const Exchange* exchange, const StepPlan* plan, int first, int end) {
  Signals* const signals = exchange->signals;
  const HeldParcel* const parcels = table_of(plan, plan->held_parcels);
  const int self = exchange->self;
  for (int p = first; p < end; ++p) {
    const int reader = parcels[p].held.reader;
    pass_parcel(&exchange->gathered, plan, parcels[p], 0);
    __asm__ __volatile__("memb" : : : "memory");
    CRTS_rma_iput(&signals->token, &signals->own, sizeof(int), reader, &signals->from[self].token,
                  &signals->from[self].ready);
    ++signals->started;
    signals->offered += exchange->gathered.count;
  }
}

/* Starts to get a batch from its holder's mailbox, or to put there what was added into it. */
static void move_parcel(const Exchange* exchange, CopiedParcel parcel, int adds) {
  Signals* const signals = exchange->signals;
  const TargetArrays* const moving = adds ? &exchange->added : &exchange->gathered;
  const int holder = parcel.copies.holder;
  for (int a = 0; a < moving->count; ++a) {
    const int item_bytes = moving->arrays[a].item_bytes, bytes = parcel.copies.count * item_bytes;
    char* const copies = moving->arrays[a].local + (long)parcel.copies.first * item_bytes;
    char* const mailbox = moving->arrays[a].local + (long)parcel.mailbox * item_bytes;
    if (adds) {
      CRTS_rma_iput(copies, &signals->own, bytes, holder, mailbox,
                    &signals->from[exchange->self].delivered);
    } else {
      CRTS_rma_iget(copies, &signals->own, bytes, holder, mailbox, &signals->served);
    }
    ++signals->started;
  }
}

void gather_by_rma(const Exchange* exchange, const StepPlan* plan, int first, int end) {
  if (!plan->gathers) return;
  Signals* const signals = exchange->signals;
  const CopiedParcel* const parcels = table_of(plan, plan->copied_parcels);
  const int count = plan->copied_parcels.count;
  offer(exchange, plan, first, end);
  unsigned long taken = 0; /* A holder that is done with may already signal for its next step. */
  for (int left = count, p = 0; left > 0; p = p + 1 < count ? p + 1 : 0) {
    crts_rply_t* const ready = &signals->from[parcels[p].copies.holder].ready;
    if ((taken >> p & 1) || *ready == 0) continue;
    taken |= 1UL << p;
    *ready = 0;
    move_parcel(exchange, parcels[p], 0);
    --left;
  }
  wait_for(&signals->own, signals->started);
}

void finish_by_rma(const Exchange* exchange, const StepPlan* plan, int first) {
  Signals* const signals = exchange->signals;
  if (plan->gathers) offer(exchange, plan, first, plan->held_parcels.count);
  if (plan->scatters) {
    const CopiedParcel* const copied = table_of(plan, plan->copied_parcels);
    const HeldParcel* const held = table_of(plan, plan->held_parcels);
    __asm__ __volatile__("memb" : : : "memory");
    for (int p = 0; p < plan->copied_parcels.count; ++p) move_parcel(exchange, copied[p], 1);
    for (int p = 0; p < plan->held_parcels.count; ++p) {
      crts_rply_t* const delivered = &signals->from[held[p].held.reader].delivered;
      wait_for(delivered, exchange->added.count);
      *delivered = 0;
      pass_parcel(&exchange->added, plan, held[p], 1);
    }
  }
  wait_for(&signals->own, signals->started);
  wait_for(&signals->served, signals->offered);
}
