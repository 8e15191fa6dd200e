#include "gpu/catalogue.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/ceilings.hpp"

namespace corella::test {
namespace {

constexpr const char* kWarpKernel = R"(
KERNEL void answer(GLOBAL u32* out) {
  const u32 thread = thread_index();
  const Votes thirds = warp_vote(thread % 3 == 0);
  const u32 answers[] = {WARP, warp_index(), index_in_warp(), thirds.earlier, thirds.all,
                         warp_sum(thread), warp_last(thread), warp_uniform(warp_index())};
  for (u32 i = 0; i < 8; ++i) out[8 * thread + i] = answers[i];
})";
using Answers = std::array<std::uint32_t, 8>;

Answers answers_of(std::uint32_t thread, std::uint32_t width) {
  const std::uint32_t first = thread / width * width;
  const auto thirds_below = [&](std::uint32_t end) { return ((end + 2) / 3) - ((first + 2) / 3); };
  return {width,
          thread / width,
          thread % width,
          thirds_below(thread),
          thirds_below(first + width),
          (first + thread) * (thread - first + 1) / 2,
          first + width - 1,
          thread / width};
}

class Warps : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(On, Warps, gpu_back_ends(), OnDevice::kind_of);

TEST_P(Warps, VoteSumAndShareAtTheWidthOfTheDevice) {
  auto source = ceiling_row("answer").source(1);
  source.text += kWarpKernel;
  const auto opened = gpu::open_device(device());
  const auto kernel = gpu::build_kernel(*opened, source, {});
  const auto out = opened->allocate("the answers", source.threads * sizeof(Answers));
  const auto results = opened->pin(source.threads * sizeof(Answers));
  const auto stream = opened->open_stream(gpu::Priority::normal);
  stream->launch(*kernel, 1, {out->as_argument()});
  stream->download(*out, results->bytes());
  stream->finish();

  const auto answers = results->as<Answers>();
  const std::uint32_t width = answers[0][0];
  if (device().vendor == gpu::Vendor::nvidia) {
    EXPECT_EQ(width, 32);
  } else if (device().sub_group_threads > 0) {
    EXPECT_EQ(width, device().sub_group_threads);
  }
  for (std::uint32_t thread = 0; thread < source.threads; ++thread) {
    ASSERT_EQ(answers[thread], answers_of(thread, width)) << thread;
  }
}

}  // namespace
}  // namespace corella::test
