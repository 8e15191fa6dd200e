#include "support/text.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <cctype>
#include <numeric>
#include <utility>

#include "support/format.hpp"

namespace corella {
namespace {

constexpr const char* kSpace = " \t\r\n";

}  // namespace

std::string format_erased(fmt::string_view pattern, fmt::format_args args) {
  return fmt::vformat(pattern, args);
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::optional<Bytes> from_hex(std::string_view hex) {
  if (hex.empty()) return Bytes{};
  Bytes bytes(hex.size());
  std::size_t size = 0;
  if (hex.find('\0') != std::string_view::npos ||
      sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), kSpace, &size, nullptr) !=
          0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

std::string_view trimmed(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start < text.size();) {
    const auto end = std::min(text.find_first_of(separators, start), text.size());
    const auto piece = trimmed(text.substr(start, end - start));
    if (!piece.empty()) pieces.emplace_back(piece);
    start = end + 1;
  }
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string join(std::span<const std::uint64_t> numbers, std::string_view separator) {
  return fmt::to_string(fmt::join(numbers, separator));
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c >= ' ' && c <= '~') {
      safe += c;
    } else {
      safe += formatted("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return safe;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::nowide::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

std::string legible(std::string_view name) {
  namespace utf = boost::nowide::utf;
  for (const auto* next = name.begin(); next != name.end();) {
    const utf::code_point letter = utf::utf_traits<char>::decode(next, name.end());
    if (!utf::is_valid_codepoint(letter) || letter < 0x20 || (letter >= 0x7f && letter < 0xa0))
      return printable(name);
  }
  return std::string{name};
}

std::optional<std::string> likely_meant(std::string_view name, std::span<const std::string> names) {
  const auto edits_to = [&](const std::string& other) {
    std::vector<std::size_t> edits(other.size() + 1);  // to each prefix of `other`
    std::iota(edits.begin(), edits.end(), 0);
    for (const char letter : name) {
      std::size_t diagonal = edits[0]++;
      for (std::size_t i = 1; i < edits.size(); ++i) {
        const std::size_t replaced = diagonal + (letter == other[i - 1] ? 0 : 1);
        diagonal = std::exchange(edits[i], std::min({replaced, edits[i] + 1, edits[i - 1] + 1}));
      }
    }
    return edits.back();
  };
  const auto nearest = std::ranges::min_element(names, {}, edits_to);
  if (nearest == names.end()) return std::nullopt;
  const bool swaps_letters = std::ranges::is_permutation(name, *nearest);
  const std::size_t most_edits = name.size() >= 8 || swaps_letters ? 2 : 1;
  return edits_to(*nearest) <= most_edits ? std::optional{*nearest} : std::nullopt;
}

std::string size_text(std::uint64_t bytes) {
  static constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) return formatted("{} B", bytes);
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return formatted("{:.1f} {}", amount, kUnits.at(unit));
}

}  // namespace corella
