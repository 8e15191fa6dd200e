#include "gpu/cuda/prebuilt.hpp"

#include <boost/beast/zlib/deflate_stream.hpp>
#include <boost/beast/zlib/inflate_stream.hpp>
#include <sstream>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace corella::gpu::cuda {
namespace {

namespace zlib = boost::beast::zlib;

// Kernels of one text share its PTX.
std::string hash_of(const KernelSource& source) { return to_hex(blake2b(source.text)); }

// The output, which fits in `room`.
std::string through(auto&& stream, std::string_view input, std::size_t room) {
  std::string output(room, '\0');
  zlib::z_params buffers{input.data(), input.size(), 0, output.data(), output.size()};
  boost::beast::error_code ended;
  stream.write(buffers, zlib::Flush::finish, ended);
  output.resize(buffers.total_out);
  return output;
}

PrebuiltKernels& adopted() {
  static PrebuiltKernels kernels;
  return kernels;
}

}  // namespace

// A line of the hash, the architecture and two sizes, and then the deflated PTX.
std::string PrebuiltKernels::entry_for(const KernelSource& source, int architecture,
                                       std::string_view ptx) {
  const auto deflated = through(zlib::deflate_stream{}, ptx, zlib::deflate_upper_bound(ptx.size()));
  return formatted("{} {} {} {}\n{}", hash_of(source), architecture, ptx.size(), deflated.size(),
                   deflated);
}

PrebuiltKernels::PrebuiltKernels(std::string_view entries) {
  while (!entries.empty()) {
    const std::string line{entries.substr(0, entries.find('\n'))};
    std::string hash;
    int architecture = 0;
    std::size_t ptx_bytes = 0;
    std::size_t deflated_bytes = 0;
    std::istringstream{line} >> hash >> architecture >> ptx_bytes >> deflated_bytes;
    entries_[{hash, architecture}] = {ptx_bytes, entries.substr(line.size() + 1, deflated_bytes)};
    oldest_architecture_ = std::min(oldest_architecture_, architecture);
    entries = entries.substr(line.size() + 1 + deflated_bytes);
  }
}

const PrebuiltKernels& PrebuiltKernels::carried() { return adopted(); }

void PrebuiltKernels::adopt(std::string_view entries) { adopted() = PrebuiltKernels{entries}; }

const PrebuiltKernels::Entry* PrebuiltKernels::find(const KernelSource& source, int card) const {
  const std::string hash = hash_of(source);
  const auto newer = entries_.upper_bound({hash, card});
  const bool found = newer != entries_.begin() && std::prev(newer)->first.first == hash;
  return found ? &std::prev(newer)->second : nullptr;
}

std::optional<std::string> PrebuiltKernels::ptx_of(const KernelSource& source, int card) const {
  const Entry* const entry = find(source, card);
  if (entry == nullptr) return std::nullopt;
  std::string ptx = through(zlib::inflate_stream{}, entry->deflated, entry->ptx_bytes + 1);
  if (ptx.size() != entry->ptx_bytes)
    throw Error{Fault::compile, "this program's file is damaged. Download it again."};
  return ptx;
}

}  // namespace corella::gpu::cuda
