/* Runs any loop on a CPE: moves its tiles in, calls the kernel on each, and moves the results out.
 * Its space holds the signals, the buffer of odd steps, the targets and the buffer of even steps.
 * The first step of a plan has no tile, so a loop of one tile needs little of the last. */
#include "manycore/cpe/slave/exchange.h"

/* The vendor's header leaves these out. */
void* ldm_malloc(size_t bytes);
void ldm_free(void* block, size_t bytes);

/* A real chip has one kind of exchange, and the emulator both. */
#if defined(TAIFLOW_SW26010_PRO)
#define BY_CHIP(job, with_messages, with_rma) (with_rma)
#elif defined(TAIFLOW_SW26010)
#define BY_CHIP(job, with_messages, with_rma) (with_messages)
#else
#define BY_CHIP(job, with_messages, with_rma) ((job)->uses_rma ? (with_rma) : (with_messages))
#endif

/* Transfers that are waited for together. */
typedef struct {
  volatile int reply;
  int started;
} Transfers;

/* A step's stream in LDM. */
typedef struct {
  Stream stream;
  char* start;
  char* local[MOST_ARRAYS];
} Buffer;

typedef struct {
  Job job;
  Exchange exchange;
  char* space;
  char* targets[MOST_ARRAYS];
  Transfers incoming;
  Transfers outgoing;
  int tiles_taken;
  double totals[TOTAL_COUNT];
} Stager;

/* Outlives a job that leaves arrays resident. */
static __thread_local char* block;
static __thread_local size_t block_bytes;

static void move(Transfers* transfers, int way, void* memory, void* local, int bytes) {
  if (bytes == 0) return;
  if (way == MOVES_IN) {
    athread_get(PE_MODE, memory, local, bytes, (void*)&transfers->reply, 0, 0, 0);
  } else {
    athread_put(PE_MODE, local, memory, bytes, (void*)&transfers->reply, 0, 0);
  }
  ++transfers->started;
}

static void wait_for(Transfers* transfers) {
  const int started = transfers->started;
  while (transfers->reply != started) {
  }
  __asm__ __volatile__("memb" : : : "memory");
}

static void move_now(int way, void* memory, void* local, int bytes) {
  Transfers transfer = {0, 0};
  move(&transfer, way, memory, local, bytes);
  wait_for(&transfer);
}

/* Gives each array of items or entries its place after the plan, and moves those that go `way`. */
static void move_stream(Stager* s, Buffer* buffer, int way) {
  Transfers* const transfers = way == MOVES_IN ? &s->incoming : &s->outgoing;
  const Stream stream = buffer->stream;
  if (way == MOVES_IN && stream.plan_bytes > 0) {
    move(transfers, way, s->job.plans + (long)stream.plan_line * DMA_LINE_BYTES, buffer->start,
         stream.plan_bytes);
  }
  char* free_space = buffer->start + stream.plan_bytes;
  for (int a = 0; a < s->job.array_count && stream.items > 0; ++a) {
    const JobArray array = s->job.arrays[a];
    if (array.indexed == BY_TARGET || array.twin) continue;
    const long first = array.indexed == BY_ITEM ? stream.first_item : stream.first_entry;
    const int bytes = (array.indexed == BY_ITEM ? stream.items : stream.entries) * array.item_bytes;
    char* const local =
        array.resident_line ? s->space + (long)array.resident_line * DMA_LINE_BYTES : free_space;
    if (array.moves & way)
      move(transfers, way, array.memory + first * array.item_bytes, local, bytes);
    buffer->local[a] = local;
    free_space += bytes;
  }
}

/* In whole registers. */
static void zero_bytes(char* first, long bytes) {
  intv8 zero = simd_set_intv8(0, 0, 0, 0, 0, 0, 0, 0);
  for (long at = 0; at < bytes; at += MESSAGE_BYTES) simd_store(zero, (int*)(first + at));
}

/* Moves these targets of each array that has the flag `which`. */
static void move_targets(Stager* s, const Move* moves, int count, int which) {
  for (int a = 0; a < s->job.array_count && count > 0; ++a) {
    const JobArray array = s->job.arrays[a];
    if (array.indexed != BY_TARGET || !(array.moves & which)) continue;
    char* const local = s->targets[a];
    for (int m = 0; m < count; ++m) {
      const Move range = moves[m];
      char* const place = local + (long)range.local * array.item_bytes;
      const int bytes = range.count * array.item_bytes;
      if (range.is_new && (array.moves & FROM_ZERO)) {
        zero_bytes(place, bytes);
      } else {
        move(which == MOVES_IN ? &s->incoming : &s->outgoing,
             which == MOVES_IN ? MOVES_IN : MOVES_OUT,
             array.memory + (long)range.first * array.item_bytes, place, bytes);
      }
    }
  }
}

/* Returns where the targets end. */
static char* place_targets(Stager* s, char* local) {
  s->exchange.gathered.count = s->exchange.added.count = 0;
  for (int a = 0; a < s->job.array_count; ++a) {
    const JobArray array = s->job.arrays[a];
    if (array.indexed != BY_TARGET) continue;
    TargetArrays* const kind = array.moves & MOVES_OUT ? &s->exchange.added : &s->exchange.gathered;
    kind->arrays[kind->count].local = s->targets[a] = local;
    kind->arrays[kind->count++].item_bytes = array.item_bytes;
    local += (long)s->job.targets * array.item_bytes;
  }
  return local;
}

static void zero_added_copies(const TargetArrays* added, const StepPlan* plan) {
  for (int a = 0; a < added->count; ++a) {
    const long item_bytes = added->arrays[a].item_bytes;
    zero_bytes(added->arrays[a].local + plan->first_copy * item_bytes, plan->copies * item_bytes);
  }
}

static void call_kernel(Stager* s, const Buffer* buffer, const StepPlan* plan, int begin, int end) {
  Tile tile = {begin, end, 0, 0, 0, s->totals};
  const long origin = plan ? plan->origin : 0;
  if (begin == end) return;
  if (plan) {
    tile.first_slot = table_of(plan, plan->first_slot);
    tile.slots = table_of(plan, plan->slots);
    tile.lists = table_of(plan, plan->lists);
  }
  void** const arguments = (void**)(s->job.arrays + s->job.array_count);
  for (int a = 0; a < s->job.array_count; ++a) {
    const JobArray array = s->job.arrays[a];
    arguments[array.member_word] =
        array.indexed == BY_TARGET || array.twin
            ? s->targets[array.twin ? array.twin - 1 : a] + origin * array.item_bytes
            : buffer->local[a];
  }
  s->job.kernel(&tile, (const void*)arguments);
}

/* The tiles of a loop over a count are dealt in turn, or drawn by whichever CPE is free. */
static Stream next_counted_tile(Stager* s) {
  const long tile = s->job.next_tile ? (long)atomic_inc1_w(s->job.next_tile)
                                     : s->exchange.self + (long)s->job.cpes * s->tiles_taken++;
  const long first = tile * s->job.tile_items, left = s->job.items - first;
  const Stream none = {0, 0, 0, 0, 0, 0};
  const Stream stream = {0, 0, (int)first, left < s->job.tile_items ? (int)left : s->job.tile_items,
                         0, 0};
  return left > 0 ? stream : none;
}

/* Once the last step's results have left, their room can take what the next step needs. */
static void fetch_next(Stager* s, Buffer* next, const StepPlan* plan) {
  wait_for(&s->outgoing);
  if (s->job.meets) meet_other_cpes(&s->exchange);
  next->stream = plan ? plan->next : next_counted_tile(s);
  move_stream(s, next, MOVES_IN);
  if (plan) move_targets(s, table_of(plan, plan->gets), plan->gets.count, MOVES_IN);
  if (!s->job.overlaps) wait_for(&s->incoming);
}

static void run_planned_step(Stager* s, Buffer* buffer, Buffer* next) {
  const StepPlan* const plan = (const StepPlan*)buffer->start;
  const Exchange* const exchange = &s->exchange;
  const Piece* const pieces = table_of(plan, plan->pieces);
  /* A loop that adds has much to put, which keeps main memory busy while copies are gathered: by
   * RMA, all of them; by messages, those of the first and longest phases. */
  const int gathers_first = exchange->added.count > 0 && plan->pieces.count == 1 && s->job.overlaps;
  const int fetches_last = gathers_first && s->job.uses_rma;
  int exchanged = gathers_first ? plan->phase_count / 4 : 0;
  BY_CHIP(&s->job, gather_by_messages(exchange, plan, 0, exchanged), (void)0);
  if (!fetches_last) fetch_next(s, next, plan);

  for (int p = 0; p < plan->pieces.count; exchanged = pieces[p++].exchange_at) {
    BY_CHIP(&s->job, gather_by_messages(exchange, plan, exchanged, pieces[p].exchange_at),
            gather_by_rma(exchange, plan, exchanged, pieces[p].exchange_at));
    if (fetches_last) fetch_next(s, next, plan);
    zero_added_copies(&exchange->added, plan);
    call_kernel(s, buffer, plan, pieces[p].begin, pieces[p].end);
  }
  move_stream(s, buffer, MOVES_OUT);
  const Move own = {buffer->stream.first_item, plan->origin, (unsigned)buffer->stream.items, 0};
  move_targets(s, &own, 1, SWEPT);
  BY_CHIP(&s->job, finish_by_messages(exchange, plan, exchanged),
          finish_by_rma(exchange, plan, exchanged));
  move_targets(s, table_of(plan, plan->puts), plan->puts.count, MOVES_OUT);
}

static void run_steps(Stager* s) {
  Buffer buffers[2];
  buffers[1].start = s->space + SIGNAL_BYTES;
  buffers[0].start = place_targets(s, buffers[1].start + s->job.buffer_bytes);
  if (s->job.plans) {
    const int bytes = s->job.first_plan_bytes;
    const Stream first = {s->exchange.self * (bytes / DMA_LINE_BYTES), bytes, 0, 0, 0, 0};
    buffers[0].stream = first;
    BY_CHIP(&s->job, (void)0, open_rma(&s->exchange));
  } else {
    buffers[0].stream = next_counted_tile(s);
  }
  move_stream(s, &buffers[0], MOVES_IN);

  for (int odd = 0; buffers[odd].stream.plan_bytes + buffers[odd].stream.items > 0; odd = !odd) {
    wait_for(&s->incoming);
    if (s->job.plans) {
      run_planned_step(s, &buffers[odd], &buffers[!odd]);
    } else {
      fetch_next(s, &buffers[!odd], 0);
      call_kernel(s, &buffers[odd], 0, 0, buffers[odd].stream.items);
      move_stream(s, &buffers[odd], MOVES_OUT);
    }
  }
  wait_for(&s->outgoing);
}

static void free_block(void) {
  if (block) ldm_free(block, block_bytes);
  block = 0;
}

static void work_on_job(Stager* s) {
  s->exchange.cpes = s->job.cpes;
  const size_t bytes = (size_t)s->job.space_bytes + MESSAGE_BYTES; /* A block has any alignment. */
  if (block_bytes != bytes) free_block();
  if (!block) block = ldm_malloc(block_bytes = bytes);
  s->exchange.signals = s->space = block + -(size_t)block % MESSAGE_BYTES;
  s->incoming.reply = s->incoming.started = s->outgoing.reply = s->outgoing.started = 0;
  s->tiles_taken = 0;
  for (int t = 0; t < TOTAL_COUNT; ++t) s->totals[t] = 0;

  run_steps(s);
  if (!s->job.keeps_space) free_block();
  if (!s->job.totals) return;
  move_now(MOVES_OUT, s->job.totals + (long)s->exchange.self * TOTAL_COUNT, s->totals,
           sizeof s->totals);
}

/* Returns whether there was one. */
static int take_job(char* in_memory) {
  Stager s;
  move_now(MOVES_IN, in_memory, &s.job, SHORT_JOB_BYTES);
  if (s.job.bytes > SHORT_JOB_BYTES) {
    move_now(MOVES_IN, in_memory + SHORT_JOB_BYTES, (char*)&s.job + SHORT_JOB_BYTES,
             s.job.bytes - SHORT_JOB_BYTES);
  }
  s.exchange.self = athread_get_id(-1);
  if (!s.job.keeps_space) free_block();
  if (s.exchange.self < s.job.cpes) work_on_job(&s);
  return s.job.kernel != 0;
}

void run_job(void* job) {
  take_job(job);
}

/* Only one CPE looks at the mailbox, so waiting takes next to nothing from main memory. */
void serve_jobs(void* in_memory) {
  Mailbox* const mailbox = in_memory;
  const int leads = athread_get_id(-1) == 0;
  for (unsigned taken = 0;;) {
    while (leads && mailbox->posted.count == taken) {
    }
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (!take_job(mailbox->queue[taken++ % QUEUE_LENGTH].lines)) return;
    __asm__ __volatile__("memb" : : : "memory");
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (leads) mailbox->done.count = taken;
  }
}
