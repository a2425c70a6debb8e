// Starting threads.
#ifndef CORE_SYSTEM_THREAD_H
#define CORE_SYSTEM_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

// Room for Z3, and for the analyses that recurse over a model's longest chain.
enum { THREAD_DEEP_STACK = 128 << 20 };

// Starts a thread with every signal blocked, so that signals reach the caller. False if it cannot.
bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument);

// The number of threads that a `jobs` setting stands for: 0 is the cores this process may use.
unsigned thread_count(unsigned jobs);

#endif
