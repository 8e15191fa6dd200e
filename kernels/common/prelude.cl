// The few words in which CUDA and OpenCL C differ. Every kernel is compiled on its own, with the
// constants of its row (THREADS, EDGE_BITS, ...) defined ahead of this file.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

// The host works SHARED_BYTES out from the struct's own text (kernels/shared_memory.hpp).
#define CHECK_SHARED_BYTES(Type) (void)sizeof(char[sizeof(Type) == SHARED_BYTES ? 1 : -1])

#ifdef __CUDACC_RTC__

typedef unsigned long long u64;

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, RESIDENT_GROUPS)
#define DEVICE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED(Type, name)                 \
  CHECK_SHARED_BYTES(Type);                \
  extern __shared__ uint4 shared_memory[]; \
  Type* const name = (Type*)shared_memory

DEVICE u32 thread_index() { return threadIdx.x; }
DEVICE u32 group_index() { return blockIdx.x; }
DEVICE u32 group_count() { return gridDim.x; }
DEVICE void sync_group() { __syncthreads(); }
// Also tells all threads whether any wants to leave. They may then skip their later barriers.
DEVICE bool sync_group_to_leave(bool wanting) { return __syncthreads_or(wanting); }
DEVICE void sync_group_and_device_memory() { __syncthreads(); }
DEVICE u32 local_add(u32* word, u32 value) { return atomicAdd(word, value); }
DEVICE void local_or(u32* word, u32 value) { atomicOr(word, value); }
DEVICE void local_max(u32* word, u32 value) { atomicMax(word, value); }
DEVICE u32 global_add(u32* word, u32 value) { return atomicAdd(word, value); }
DEVICE void global_max(u32* word, u32 value) { atomicMax(word, value); }
DEVICE void global_and(u32* word, u32 value) { atomicAnd(word, value); }
DEVICE u32 global_swap(u32* word, u32 value) { return atomicExch(word, value); }
DEVICE u32 global_set_if_zero(u32* word, u32 value) { return atomicCAS(word, 0, value); }
DEVICE u32 global_read(u32* word) { return *(volatile u32*)word; }
DEVICE u32 highest_one(u32 bits) { return 31 - __clz(bits); }
DEVICE u32 high_product(u32 a, u32 b) { return __umulhi(a, b); }
DEVICE u32 ones_in(u32 bits) { return __popc(bits); }
// Each hex digit of `choice` names a byte of the result: 0 to 3 are a's, 4 to 7 are b's.
DEVICE u32 pick_bytes(u32 a, u32 b, u32 choice) { return __byte_perm(a, b, choice); }

// For what no kernel reads soon, so that it leaves the cache first.
#define STORE_PASSING(address, value) __stcs(address, value)

// Keeps the compiler from putting off a value's computation until after the next barrier.
DEVICE void compute_here(u32* value) { asm volatile("" : "+r"(*value)); }

// Threads that work in step. Every one of them makes these calls.
#define WARP 32
DEVICE void sync_warp() { __syncwarp(); }
DEVICE u32 warp_vote(bool yes) { return __ballot_sync(~0u, yes); }
// Tells the compiler that the whole warp has this value, so that it branches cheaply on it.
DEVICE u32 warp_uniform(u32 value) { return __shfl_sync(~0u, value, 0); }

// local_add, for when every thread of a warp adds to one counter.
DEVICE u32 local_claim(u32* counter, u32 count) {
  u32 sum = count;
  UNROLL
  for (u32 distance = 1; distance < 32; distance *= 2) {
    const u32 earlier = __shfl_up_sync(~0u, sum, distance);
    if (threadIdx.x % 32 >= distance) sum += earlier;
  }
  const u32 first = threadIdx.x % 32 == 31 ? atomicAdd(counter, sum) : 0;
  return __shfl_sync(~0u, first, 31) + sum - count;
}

// local_add(counter, 1), for when many threads of a warp share a counter and would take turns.
DEVICE u32 take_turn(u32* counter) {
#if __CUDA_ARCH__ >= 700
  const u32 peers = __match_any_sync(__activemask(), (u32)__cvta_generic_to_shared(counter));
  const u32 ahead = __popc(peers & ((1u << threadIdx.x % 32) - 1));
  const u32 first = ahead == 0 ? atomicAdd(counter, __popc(peers)) : 0;
  return __shfl_sync(peers, first, __ffs(peers) - 1) + ahead;
#else
  return atomicAdd(counter, 1);
#endif
}

#else

typedef ulong u64;

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED(Type, name)                                 \
  CHECK_SHARED_BYTES(Type);                                \
  __local Type shared_memory __attribute__((aligned(16))); \
  __local Type* const name = &shared_memory

DEVICE u32 thread_index(void) { return get_local_id(0); }
DEVICE u32 group_index(void) { return get_group_id(0); }
DEVICE u32 group_count(void) { return get_num_groups(0); }
DEVICE void sync_group(void) { barrier(CLK_LOCAL_MEM_FENCE); }
// Nobody leaves: PoCL miscompiles a barrier that can be skipped.
DEVICE bool sync_group_to_leave(bool wanting) {
  sync_group();
  return false;
}
DEVICE void sync_group_and_device_memory(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
DEVICE u32 local_add(LOCAL u32* word, u32 value) { return atomic_add(word, value); }
DEVICE void local_or(LOCAL u32* word, u32 value) { atomic_or(word, value); }
DEVICE u32 local_claim(LOCAL u32* counter, u32 count) { return atomic_add(counter, count); }
DEVICE void local_max(LOCAL u32* word, u32 value) { atomic_max(word, value); }
DEVICE u32 global_add(GLOBAL u32* word, u32 value) { return atomic_add(word, value); }
DEVICE void global_max(GLOBAL u32* word, u32 value) { atomic_max(word, value); }
DEVICE void global_and(GLOBAL u32* word, u32 value) { atomic_and(word, value); }
DEVICE u32 global_swap(GLOBAL u32* word, u32 value) { return atomic_xchg(word, value); }
DEVICE u32 global_set_if_zero(GLOBAL u32* word, u32 value) {
  return atomic_cmpxchg(word, 0, value);
}
DEVICE u32 global_read(GLOBAL u32* word) { return atomic_or(word, 0); }
DEVICE u32 highest_one(u32 bits) { return 31 - clz(bits); }
DEVICE u32 high_product(u32 a, u32 b) { return mul_hi(a, b); }
DEVICE u32 take_turn(LOCAL u32* counter) { return atomic_inc(counter); }
DEVICE u32 ones_in(u32 bits) { return popcount(bits); }
DEVICE u32 pick_bytes(u32 a, u32 b, u32 choice) {
  u32 picked = 0;
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const u32 byte = choice >> 4 * i & 7;
    picked |= ((byte < 4 ? a : b) >> byte % 4 * 8 & 0xff) << 8 * i;
  }
  return picked;
}
#define STORE_PASSING(address, value) (*(address) = (value))
DEVICE void compute_here(u32* value) {}

// OpenCL 1.2 promises no threads in step, so each is a warp of its own.
#define WARP 1
DEVICE void sync_warp(void) {}
DEVICE u32 warp_vote(bool yes) { return yes; }
DEVICE u32 warp_uniform(u32 value) { return value; }

#endif

DEVICE u32 global_index() { return group_index() * THREADS + thread_index(); }
DEVICE u32 index_in_warp() { return thread_index() % WARP; }
DEVICE u32 earlier_in_warp() { return (1u << index_in_warp()) - 1; }

DEVICE u32 low_bits(u32 value, u32 bits) { return value & (u32)(((u64)1 << bits) - 1); }

// Zeroes `words` (a multiple of 4) of aligned shared memory. The caller synchronises.
DEVICE void clear_shared(LOCAL u32* memory, u32 words) {
  const uint4 zero = {0, 0, 0, 0};
  NO_UNROLL
  for (u32 i = thread_index(); i < words / 4; i += THREADS) ((LOCAL uint4*)memory)[i] = zero;
}
