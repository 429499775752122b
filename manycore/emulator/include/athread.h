/* The emulator's stand-in for the host's <athread.h>. */
#ifndef TAIFLOW_EMULATOR_ATHREAD_H
#define TAIFLOW_EMULATOR_ATHREAD_H

#ifdef __cplusplus
extern "C" {
#endif

int athread_init(void);
int __real_athread_spawn(void* entry, void* argument);
int athread_join(void);
int athread_halt(void);
int athread_get_max_threads(void);

/* Spawns as __real_athread_spawn does, with a name for the emulator's messages. */
int emulator_spawn(void* entry, void* argument, const char* name);

#ifdef __cplusplus
}
#endif

#define SLAVE_FUN(name) slave_##name
#define athread_spawn(name, argument) \
  emulator_spawn(__extension__(void*) slave_##name, argument, #name)

#endif
