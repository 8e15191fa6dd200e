// The few words in which CUDA and OpenCL C differ.
//
// Under OpenCL the host defines INLINE_PTX for NVIDIA's compiler, and SUB_GROUP_THREADS for a
// driver with sub-groups. Where that is 0, the driver chooses their size.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

#define PRAGMA(words) _Pragma(#words)
#define UNROLL PRAGMA(unroll)
#define UNROLL_BY(turns) PRAGMA(unroll turns)
#define NO_UNROLL UNROLL_BY(1)

// A kernel's shared memory is declared in a header that the host compiles too, to learn its size
// (kernels/shared_memory.hpp). ROW names a constant of the kernel's row. There may be no padding.
#define BEGIN_SHARED(Type) typedef struct {
#define SHARED_WORD(name) u32 name
#define SHARED_ARRAY(Element, name, length) Element name[length]
#define SHARED_PART(Type, name) Type name
#define END_SHARED(Type) \
  }                      \
  Type;
#define ROW(constant) constant
#define CHECK_SHARED_BYTES(Type) (void)sizeof(char[sizeof(Type) == SHARED_BYTES ? 1 : -1])

#ifdef __has_builtin
#define HAS_BUILTIN(name) __has_builtin(name)
#else
#define HAS_BUILTIN(name) 0
#endif

#ifdef __CUDACC_RTC__

typedef unsigned long long u64;

#define INLINE_PTX
#define PTX asm
// Between accesses to the same memory as different types.
#define KEEP_ORDER() asm volatile("" ::: "memory")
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
DEVICE u32 local_or(u32* word, u32 value) { return atomicOr(word, value); }
DEVICE void local_and(u32* word, u32 value) { atomicAnd(word, value); }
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

#else

typedef ulong u64;

#if defined(SUB_GROUP_THREADS) && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Only tests ask for a width, of Intel's OpenCL for CPUs.
#if SUB_GROUP_THREADS > 0
#define WARP_SIZE_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(SUB_GROUP_THREADS)))
#else
#define WARP_SIZE_ATTRIBUTE
#endif

#define PTX __asm__
#define KEEP_ORDER()  // vectors may alias anything here
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) WARP_SIZE_ATTRIBUTE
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
DEVICE bool sync_group_to_leave(bool wanting) {
#ifdef INLINE_PTX
  u32 any = wanting;
  PTX volatile(
      "{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
      : "+r"(any)::"memory");
  return any;
#else
  sync_group();
  return false;  // PoCL miscompiles a barrier that can be skipped
#endif
}
DEVICE void sync_group_and_device_memory(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
DEVICE u32 local_add(LOCAL u32* word, u32 value) { return atomic_add(word, value); }
DEVICE u32 local_or(LOCAL u32* word, u32 value) { return atomic_or(word, value); }
DEVICE void local_and(LOCAL u32* word, u32 value) { atomic_and(word, value); }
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
DEVICE u32 ones_in(u32 bits) { return popcount(bits); }

#endif
