#include "gpu/catalogue.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

gpu::DeviceInfo card(const char* id, const char* pci_address, std::uint32_t multiprocessors) {
  return {.id = parse_device(id),
          .pci_address = pci_address,
          .is_gpu = multiprocessors > 0,
          .multiprocessors = multiprocessors,
          .clock_mhz = 1000};
}

std::string resolved(const gpu::Catalogue& catalogue, const char* choice) {
  return to_string(catalogue.resolve(parse_device(choice)).id);
}

TEST(Catalogue, NumbersEachCardOnceInPciOrderAndPrefersTheStrongest) {
  const gpu::Catalogue rig{{card("cuda:0", "0000:0a:00.0", 128), card("cuda:1", "0000:01:00.0", 46),
                            card("opencl:0", "0000:01:00.0", 46),
                            card("opencl:1", "0000:05:00.0", 80), card("opencl:2", "", 0),
                            card("cpu", "", 0)}};
  EXPECT_EQ(rig.gpus().size(), 3);
  EXPECT_EQ(resolved(rig, "0"), "cuda:1");
  EXPECT_EQ(resolved(rig, "1"), "opencl:1");
  EXPECT_EQ(resolved(rig, "2"), "cuda:0");
  EXPECT_EQ(resolved(rig, "auto"), "cuda:0");
  EXPECT_EQ(rig.number_of(rig.devices[2]), 0);
}

TEST(Catalogue, FindsACardAgainAfterAnotherHasFallenOffTheBus) {
  const gpu::Catalogue rig{{card("cuda:0", "0000:02:00.0", 46),
                            card("opencl:0", "0000:02:00.0", 46),
                            card("opencl:1", "0000:02:00.0", 46)}};
  const auto found = [&](const char* id, const char* address) {
    return to_string(rig.find_again(parse_device(id), address).id);
  };
  EXPECT_EQ(found("cuda:1", "0000:02:00.0"), "cuda:0");
  EXPECT_EQ(found("opencl:1", "0000:02:00.0"), "opencl:0");
  EXPECT_THAT(error_of([&] { return found("cuda:0", "0000:01:00.0"); }),
              HasSubstr("0000:01:00.0 has gone"));
}

TEST(Catalogue, AnIntegratedGpuComesLastAndLeavesTheHostHalfItsMemory) {
  gpu::Catalogue desktop{
      {card("opencl:0", "0000:00:02.0", 96), card("cuda:0", "0000:01:00.0", 28)}};
  desktop.devices[0].shares_host_memory = true;
  EXPECT_EQ(resolved(desktop, "auto"), "cuda:0");
  EXPECT_EQ(limits_of(desktop.devices[0], 30 * kGiB, {}).memory_bytes, 15 * kGiB);
}

TEST(Catalogue, WithoutAGpuOffersTheCpuAndSaysWhy) {
  const gpu::Catalogue laptop{{card("cpu", "", 0)}, {{"cuda", "no driver"}}};
  EXPECT_EQ(resolved(laptop, "auto"), "cpu");
  EXPECT_THAT(error_of([&] { return resolved(laptop, "0"); }), HasSubstr("No cuda: no driver"));
}

}  // namespace
}  // namespace corella::test
