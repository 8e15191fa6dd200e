#include "kernels/sources.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "support/format.hpp"

namespace corella::kernels {
namespace {

void append(std::string& source, std::string_view file, std::set<std::string_view>& included) {
  static const std::map<std::string_view, std::string_view> text_of_file{
#include "embedded_kernels.inc"
  };
  constexpr std::string_view kInclude = "\n#include \"";
  if (!included.insert(file).second) return;
  const std::string_view text = text_of_file.at(file);
  for (std::size_t start = 0;;) {
    // The directive makes compiler logs and profilers name the real file and line.
    source +=
        formatted("\n#line {} \"{}\"\n", 1 + std::ranges::count(text.substr(0, start), '\n'), file);
    const std::size_t directive = text.find(kInclude, start);
    source += text.substr(start, directive - start);
    if (directive == std::string_view::npos) return;
    const std::size_t name = directive + kInclude.size();
    start = text.find('"', name) + 1;
    append(source, text.substr(name, start - 1 - name), included);
  }
}

}  // namespace

std::uint32_t value_of(const Constants& constants, std::string_view name) {
  const auto found = std::ranges::find(constants, name, &Constants::value_type::first);
  if (found == constants.end()) throw std::logic_error{formatted("a kernel's row lacks {}", name)};
  return found->second;
}

std::string source_of(std::string_view file, const Constants& constants) {
  std::string source;
  for (const auto& [name, value] : constants) source += formatted("#define {} {}u\n", name, value);
  std::set<std::string_view> included;
  append(source, "kernels/common/prelude.cl", included);
  append(source, file, included);
  return source;
}

}  // namespace corella::kernels
