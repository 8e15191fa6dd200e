#include "gpu/compiler.hpp"

#include <map>
#include <thread>

#include "platform/file_lock.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace corella::gpu {
namespace {

// An entry is this checksum, then the image. It covers the key, so no entry passes for another.
std::string checksum_of(const std::string& key, const std::string& image) {
  return to_hex(blake2b(key + image));
}

std::unique_ptr<Kernel> load_entry(Device& device, const KernelSource& source,
                                   const std::filesystem::path& path) {
  constexpr std::size_t kChecksumSize = 2 * sizeof(Hash);
  const auto entry = read_file(path);
  if (!entry || entry->size() <= kChecksumSize) return nullptr;
  const auto image = entry->substr(kChecksumSize);
  if (!entry->starts_with(checksum_of(path.filename().string(), image))) return nullptr;
  std::error_code ignored;
  std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
  try {
    return device.load(source, image);
  } catch (const Error& error) {
    log::debug("compiling again, as the cached kernel does not load: {}", error.what());
    return nullptr;
  }
}

void store_entry(const std::filesystem::path& path, const std::string& image) {
  try {
    replace_file(path, checksum_of(path.filename().string(), image) + image);
  } catch (const Error& error) {
    log::debug("the kernel is not cached: {}", error.what());
  }
}

// An entry's time is that of its last use, and those longest unused go.
void prune(const CompileOptions& options) {
  namespace fs = std::filesystem;
  std::error_code failure;
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
  for (fs::directory_iterator entry{options.cache_folder, failure}; entry != fs::end(entry);
       entry.increment(failure)) {
    if (entry->path().stem().string().size() == 2 * sizeof(Hash))
      newest_first.emplace(entry->last_write_time(failure), *entry);
  }
  std::uint64_t bytes = 0;
  for (const auto& [used, entry] : newest_first) {
    const auto size = entry.file_size(failure);
    bytes += failure ? 0 : size;
    if (bytes > options.most_cached_bytes) fs::remove(entry, failure);
  }
}

// Workers that start together then compile each kernel once between them. PoCL also needs this: two
// compiles at once spoil its own cache, even of texts that differ in constants which go unused.
std::unique_ptr<platform::FileLock> wait_for_turn_to_compile(const KernelSource& source,
                                                             const CompileOptions& options) {
  const auto folder = options.cache_folder / "locks";
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  auto lock = std::make_unique<platform::FileLock>(folder / source.entry_point);
  const Time deadline = Clock::now() + options.longest_wait;
  while (!lock->try_take() && Clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  return lock;
}

}  // namespace

std::unique_ptr<Kernel> build_kernel(Device& device, const KernelSource& source,
                                     const CompileOptions& options) {
  const auto& info = device.info();
  const auto key =
      to_hex(blake2b(formatted("{}\n{}\n{}\n{}\n{}", info.name, info.architecture, info.driver,
                               device.toolchain(options.line_info), source.text)));
  const bool cached = !options.cache_folder.empty();
  const bool kept = !options.keep_folder.empty();
  const auto keep = [&](std::string_view suffix, const std::string& contents) {
    if (!kept) return;
    replace_file(options.keep_folder / formatted("{}-{:.8}.{}", source.entry_point, key, suffix),
                 contents);
  };

  const auto path = options.cache_folder / key;
  std::unique_ptr<platform::FileLock> turn;
  if (cached && !kept) {
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) turn = wait_for_turn_to_compile(source, options);
    if (auto kernel = load_entry(device, source, path)) return kernel;
  }
  log::debug("compiling {} for {}", source.entry_point, label_of(info));
  keep("cl", source.text);
  const auto binary = device.compile(source, options.line_info);
  keep("log", binary.log);
  if (!binary.intermediate.empty()) keep("ptx", binary.intermediate);
  auto kernel = device.load(source, binary.image);
  if (cached) {
    store_entry(path, binary.image);
    prune(options);
  }
  return kernel;
}

}  // namespace corella::gpu
