#include "kernels/sources.hpp"

#include <map>
#include <vector>

namespace corella::kernels {

std::string source_of(std::string_view kernel) {
  static const std::map<std::string_view, std::string_view> text_of_file{
#include "embedded_kernels.inc"
  };
  static const std::map<std::string_view, std::vector<std::string_view>> files_of_kernel{
      {"seed", {"buckets.cl", "scatter.cl", "seed.cl"}},
      {"split", {"buckets.cl", "scatter.cl", "split.cl"}},
      {"trim", {"buckets.cl", "scatter.cl", "round.cl"}},
      {"strike", {"buckets.cl", "strike.cl"}},
      {"wide_seed", {"buckets.cl", "wide_scatter.cl", "wide_seed.cl"}},
      {"wide_hash", {"buckets.cl", "wide_scatter.cl", "wide_hash.cl"}},
      {"sieve", {"buckets.cl", "filter.cl", "sieve.cl"}},
      {"tail", {"buckets.cl", "filter.cl", "tail.cl"}},
      {"gather", {"buckets.cl", "lists.cl", "gather.cl"}},
      {"peel", {"buckets.cl", "lists.cl", "peel.cl"}},
      {"recover", {"recovery.cl"}},
      {"ceilings", {"ceilings.cl"}},
  };

  std::string source;
  const auto append = [&](std::string_view file) {
    // The directive makes compiler logs and profilers name the real file and line.
    source.append("#line 1 \"kernels/").append(file).append("\"\n").append(text_of_file.at(file));
  };
  for (const auto* file : {"prelude.cl", "arguments.h", "siphash.cl"}) append(file);
  for (const auto file : files_of_kernel.at(kernel)) append(file);
  return source;
}

}  // namespace corella::kernels
