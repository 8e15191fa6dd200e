#pragma once

#include "kernels/sources.hpp"

// The planner needs the size of a kernel's shared memory before anything is compiled. So the host
// compiles the header that declares it too, and there a struct becomes a function of the kernel's
// constants: `Rings::bytes(constants)`. Every compile of a kernel checks the result with sizeof.
namespace corella::kernels {

#define BEGIN_SHARED(Type)                         \
  struct Type {                                    \
    static u32 bytes(const Constants& constants) { \
      u32 sum = 0;
#define SHARED_WORD(name) sum += 4
#define SHARED_ARRAY(Element, name, length) (sum += u32{sizeof(Element)} * (length))
#define SHARED_PART(Type, name) sum += Type::bytes(constants)
#define END_SHARED(Type) \
  return sum;            \
  }                      \
  }                      \
  ;
#define ROW(constant) value_of(constants, #constant)

// These are parts of other structs, and so come first.
#include "kernels/common/scatter.h"
#include "kernels/openings/tiled/sorter.h"
#include "kernels/openings/wide/wide_scatter.h"
#include "kernels/rounds/screen/joiners.h"

// Whole structs.
#include "kernels/openings/posted/collect.h"
#include "kernels/openings/posted/deposit.h"
#include "kernels/openings/posted/judge.h"
#include "kernels/openings/posted/listing.h"
#include "kernels/openings/posted/post.h"
#include "kernels/openings/tiled/tiled_split.h"
#include "kernels/openings/tiled/tiled_trim.h"
#include "kernels/openings/wide/sifting.h"
#include "kernels/openings/wide/wide_hash.h"
#include "kernels/rounds/recover.h"
#include "kernels/rounds/screen/join.h"
#include "kernels/rounds/screen/splice.h"
#include "kernels/rounds/split.h"
#include "kernels/rounds/tail.h"
#include "kernels/rounds/trim.h"

#undef BEGIN_SHARED
#undef SHARED_WORD
#undef SHARED_ARRAY
#undef SHARED_PART
#undef END_SHARED
#undef ROW

}  // namespace corella::kernels
