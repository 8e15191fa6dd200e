#include "support/files.hpp"

#include <array>
#include <cerrno>
#include <fstream>

#include "support/error.hpp"
#include "support/random.hpp"

namespace corella {

namespace fs = std::filesystem;

std::optional<std::string> read_file(const fs::path& path, std::size_t most_bytes) {
  std::ifstream file{path, std::ios::binary};
  std::string contents;
  for (std::array<char, 4096> chunk{}; file && contents.size() <= most_bytes;) {
    file.read(chunk.data(), chunk.size());
    contents.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (contents.size() > most_bytes) errno = EFBIG;
  if (!file.is_open() || file.bad() || contents.size() > most_bytes) return std::nullopt;
  return contents;
}

void replace_file(const fs::path& path, std::string_view contents, bool is_private) {
  std::error_code failure;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), failure);
  const fs::path draft = fs::path{path} += formatted(".{:x}.tmp", random_number());
  if (!failure) {
    std::ofstream file{draft, std::ios::binary};
    if (is_private && file)
      fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, failure);
    file << contents;
    file.close();
    if (!file) failure = {errno, std::generic_category()};
  }
  if (!failure) fs::rename(draft, path, failure);
  if (failure) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw Error{Fault::system, "cannot write {}: {}. Choose a folder that you can write to.",
                path.string(), failure.message()};
  }
}

}  // namespace corella
