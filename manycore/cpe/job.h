/* What the host hands to the CPEs for one loop. This header is C99 and C++.
 *
 * A loop runs in steps, and in each a CPE works on one tile: a range of the loop's items. The
 * tile's plan, items and entries stream through one of two buffers. Targets lie in a third space,
 * which the host lays out. Each target there has one holder, which alone moves it by DMA, and which
 * may keep it for many steps. Other tiles work on copies. */
#ifndef TAIFLOW_MANYCORE_CPE_JOB_H
#define TAIFLOW_MANYCORE_CPE_JOB_H

#include "manycore/kernel/tile.h"

enum {
  CPE_SIDE = 8,
  CPE_COUNT = CPE_SIDE * CPE_SIDE,
  MESSAGE_BYTES = 32,
  DMA_LINE_BYTES = 128,
  LINE_ITEMS = DMA_LINE_BYTES / sizeof(float), /* So many fill whole lines of any array. */
  MOST_ARRAYS = 24,
  MOST_ARGUMENT_WORDS = 40,
  TOTAL_COUNT = 16,
  QUEUE_LENGTH = 32,
  SIGNAL_BYTES = 1024 /* At the start of a CPE's space, for RMA. */
};

/* What an array is indexed by, and which ways it moves. A swept one goes out at the tile's items.
 * Targets that start from zero come in only if they have gone out before. */
enum { BY_ITEM, BY_ENTRY, BY_TARGET };
enum { MOVES_IN = 1, MOVES_OUT = 2, SWEPT = 4, FROM_ZERO = 8 };

typedef struct {
  char* memory;
  short item_bytes;
  short resident_line;       /* If not zero, where it lies in the space, and stays after the job. */
  unsigned char member_word; /* Of its pointer within the kernel's arguments. */
  unsigned char indexed;
  unsigned char moves;
  unsigned char twin; /* Read by item, but found in the gathered array of this number less 1. */
} JobArray;

/* What comes through a buffer in one step. With no plan and no items, there is no such step. */
typedef struct {
  int plan_line; /* Within the job's plans, in lines of DMA_LINE_BYTES. */
  int plan_bytes;
  int first_item;
  int items;
  int first_entry;
  int entries;
} Stream;

/* Targets that move by DMA: `first` as the loop numbers them, and `local` as their holder does. */
typedef struct {
  int first;
  unsigned local : 16;
  unsigned count : 15;
  unsigned is_new : 1; /* No earlier step has had them. Set only if some start from zero. */
} Move;

/* A holder's side of a batch of values. Its targets are listed in `places` from `first` on; or, in
 * a run, they are `first` and those after it. */
typedef struct {
  unsigned short first;
  unsigned short count;
  unsigned char reader;
  unsigned char is_run;
} Held;

/* The other side of a batch: consecutive copies. */
typedef struct {
  unsigned short first;
  unsigned short count;
  unsigned char holder;
  unsigned char relay; /* In a Phase: the reader's row times CPE_SIDE, plus the holder's column. */
} Copies;

/* One CPE's part in one phase of register messages: it may be the holder, the router and the reader
 * of three different batches. No inbox has two senders in a phase, so messages need no tag. */
typedef struct {
  Held held;
  Copies copies;
  unsigned short relay_count;
  unsigned short number; /* A plan lists only the phases in which its CPE has a part. */
} Phase;

/* With RMA, a batch passes through its own part of its holder's mailbox. */
typedef struct {
  Held held;
  unsigned short mailbox;
} HeldParcel;

typedef struct {
  Copies copies;
  unsigned short mailbox;
} CopiedParcel;

/* Items of a tile for one call of the kernel. Only a sweep's tiles have more than one piece. */
typedef struct {
  unsigned short exchange_at; /* The phases, or the held parcels, from this one on follow it. */
  unsigned short begin;
  unsigned short end;
} Piece;

/* An array that follows a StepPlan, so many 4-byte words from its start. */
typedef struct {
  unsigned short word;
  unsigned short count;
} Table;

typedef struct {
  Stream next;
  unsigned short origin; /* The kernel numbers targets from here. It is its first item, if any. */
  unsigned short first_copy;
  unsigned short copies;
  unsigned short phase_count;
  unsigned char gathers;
  unsigned char scatters;
  Table gets; /* For the next step. */
  Table puts;
  Table pieces;
  Table phases;
  Table held_parcels;
  Table copied_parcels;
  Table places; /* unsigned short */
  Table first_slot;
  Table slots;
  Table lists;
} StepPlan;

typedef void (*CpeKernel)(const Tile* tile, const void* arguments);

typedef struct {
  CpeKernel kernel; /* In a mailbox, null sends the CPEs home. */
  char* plans;      /* Starts with the first StepPlan of each CPE. Null for a loop over a count. */
  double* totals;   /* TOTAL_COUNT for each CPE. Null if they are not wanted. */
  unsigned* next_tile; /* Of a loop over a count, if the CPEs draw their tiles from a counter. */
  int items;           /* This and the next only for a loop over a count. */
  int tile_items;
  int first_plan_bytes;
  int cpes; /* Those at work. With plans they are whole rows. */
  int space_bytes;
  int buffer_bytes;
  int targets; /* So many fit between the buffers. */
  unsigned char keeps_space;
  unsigned char uses_rma;
  unsigned char overlaps; /* The next step's transfers with this step's work. */
  unsigned char meets;    /* In each step, before they get what the last may have put. */
  short array_count;
  short bytes; /* Of all that is in use. The kernel's arguments follow the last array. */
  JobArray arrays[MOST_ARRAYS];
  void* room_for_arguments[MOST_ARGUMENT_WORDS];
} Job;

/* Through this the MPE feeds CPEs that stay in one spawn. Job n lies at n modulo QUEUE_LENGTH. Each
 * side writes lines of its own. */
typedef struct {
  union {
    volatile unsigned count;
    char line[DMA_LINE_BYTES];
  } posted, done;
  union {
    Job job;
    char lines[(sizeof(Job) + DMA_LINE_BYTES - 1) / DMA_LINE_BYTES * DMA_LINE_BYTES];
  } queue[QUEUE_LENGTH];
} Mailbox;

/* Most jobs fit in so many bytes, and so come in by one transfer. */
enum { SHORT_JOB_BYTES = 2 * DMA_LINE_BYTES };

#endif
