// What a GPU does in one instruction, and no compiler finds by itself.
//
//   pick_bytes     Each hex digit of `choice` names a byte: 0 to 3 are a's, and 4 to 7 are b's.
//   funnel_left    The high word of   high | low   after a shift by 1 to 31 bits.
//   funnel_by_N    The same by 13 or 16 bits, on the multiplier, which a hash leaves idle.
//   add_high_half  sum + (word >> 16) * factor,   for a factor below 256, on the multiplier too.
//   from_halves    A 64-bit value that stays in the two registers.
//   load_passing   For what is read for the last time, so that it leaves the cache first.
//   store_passing  For what no kernel reads soon, so that it leaves the cache first.
//   compute_here   Keeps the compiler from putting a value off until after the next barrier.
//   forget         Keeps the compiler from holding on to what it has derived from a value.
//   per_thread     Keeps a pointer out of the scalar registers, of which GCN has too few.

#include "kernels/common/prelude/language.cl"

#if defined(__CUDACC_RTC__)

DEVICE u32 pick_bytes(u32 a, u32 b, u32 choice) { return __byte_perm(a, b, choice); }
DEVICE u32 funnel_left(u32 low, u32 high, u32 bits) { return __funnelshift_l(low, high, bits); }
DEVICE uint2 load_passing2(const uint2* from) { return __ldcs(from); }
DEVICE uint4 load_passing4(const uint4* from) { return __ldcs(from); }
DEVICE void store_passing(u32* to, u32 value) { __stcs(to, value); }
DEVICE void store_passing_half(u16* to, u16 value) { __stcs(to, value); }
DEVICE void store_passing2(uint2* to, uint2 value) { __stcs(to, value); }
DEVICE void store_passing4(uint4* to, uint4 value) { __stcs(to, value); }

#elif defined(INLINE_PTX)

DEVICE u32 pick_bytes(u32 a, u32 b, u32 choice) {
  PTX("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(choice));
  return a;
}
DEVICE u32 funnel_left(u32 low, u32 high, u32 bits) {
  PTX("shf.l.wrap.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(bits));
  return low;
}
DEVICE uint2 load_passing2(GLOBAL const uint2* from) {
  u32 x, y;
  PTX volatile("ld.global.cs.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(from));
  return (uint2)(x, y);
}
DEVICE uint4 load_passing4(GLOBAL const uint4* from) {
  u32 x, y, z, w;
  PTX volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z),
               "=r"(w) : "l"(from));
  return (uint4)(x, y, z, w);
}
DEVICE void store_passing(GLOBAL u32* to, u32 value) {
  PTX volatile("st.global.cs.u32 [%0], %1;" ::"l"(to), "r"(value));
}
DEVICE void store_passing_half(GLOBAL u16* to, u16 value) {
  PTX volatile("st.global.cs.u16 [%0], %1;" ::"l"(to), "h"(value));
}
DEVICE void store_passing2(GLOBAL uint2* to, uint2 value) {
  PTX volatile("st.global.cs.v2.u32 [%0], {%1, %2};" ::"l"(to), "r"(value.x), "r"(value.y));
}
DEVICE void store_passing4(GLOBAL uint4* to, uint4 value) {
  PTX volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(value.x), "r"(value.y),
               "r"(value.z), "r"(value.w));
}

#else

DEVICE u32 pick_bytes(u32 a, u32 b, u32 choice) {
#if HAS_BUILTIN(__builtin_amdgcn_perm)
  const u32 pairs = (choice | choice << 8) & 0x00ff00ff;
  return __builtin_amdgcn_perm(b, a, (pairs | pairs << 4) & 0x07070707);
#else
  u32 picked = 0;
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const u32 byte = choice >> 4 * i & 7;
    picked |= ((byte < 4 ? a : b) >> byte % 4 * 8 & 0xff) << 8 * i;
  }
  return picked;
#endif
}
DEVICE u32 funnel_left(u32 low, u32 high, u32 bits) {
#if HAS_BUILTIN(__builtin_amdgcn_alignbit)
  return __builtin_amdgcn_alignbit(high, low, 32 - bits);
#else
  return as_ulong((uint2)(low, high)) >> (32 - bits);  // two shifts become what Oclgrind lacks
#endif
}
DEVICE uint2 load_passing2(GLOBAL const uint2* from) { return *from; }
DEVICE uint4 load_passing4(GLOBAL const uint4* from) { return *from; }
DEVICE void store_passing(GLOBAL u32* to, u32 value) { *to = value; }
DEVICE void store_passing_half(GLOBAL u16* to, u16 value) { *to = value; }
DEVICE void store_passing2(GLOBAL uint2* to, uint2 value) { *to = value; }
DEVICE void store_passing4(GLOBAL uint4* to, uint4 value) { *to = value; }

#endif

#ifdef INLINE_PTX

DEVICE u64 from_halves(u32 low, u32 high) {
  u64 joined;
  PTX("mov.b64 %0, {%1, %2};" : "=l"(joined) : "r"(low), "r"(high));
  return joined;
}
DEVICE void compute_here(u32* value) { PTX volatile("" : "+r"(*value)); }

#else

DEVICE u64 from_halves(u32 low, u32 high) { return as_ulong((uint2)(low, high)); }
DEVICE void compute_here(u32* value) {}

#endif

#if __CUDA_ARCH__ >= 610

DEVICE u32 add_high_half(u32 sum, u32 word, u32 factor) {
  PTX("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(factor << 8));
  return sum;
}
// A grid's height is always 1. With a factor that it knew, the compiler would shift after all.
DEVICE u32 funnel_by_16(u32 low, u32 high) {
  return add_high_half(high * (gridDim.y << 16), low, 1);
}
// Read as a float, a half word is subnormal. So a product that is rounded down shifts it exactly.
DEVICE u32 funnel_by_13(u32 low, u32 high) {
  const float top = __uint_as_float(add_high_half(0, low, 1));
  return high * (gridDim.y << 13) + __float_as_uint(__fmul_rz(top, 0.125f));
}

#else

DEVICE u32 add_high_half(u32 sum, u32 word, u32 factor) { return sum + (word >> 16) * factor; }
DEVICE u32 funnel_by_16(u32 low, u32 high) { return funnel_left(low, high, 16); }
DEVICE u32 funnel_by_13(u32 low, u32 high) { return funnel_left(low, high, 13); }

#endif

DEVICE void forget(u32* value) {
#if defined(INLINE_PTX)
  compute_here(value);
#elif defined(__AMDGCN__)
  __asm__ volatile("" : "+v"(*value));
#endif
}

DEVICE GLOBAL u32* per_thread(GLOBAL u32* pointer) {
#if defined(__GFX8__) || defined(__GFX9__)
  __asm__("" : "+v"(pointer));
#endif
  return pointer;
}
