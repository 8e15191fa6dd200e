#include "kernels/shared_memory.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "support/format.hpp"
#include "support/text.hpp"

namespace corella::kernels {
namespace {

struct Member {
  std::uint32_t element_bytes;
  std::vector<std::string> length;  // as words: "BINS", "*", "SLOTS"
};

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t found = text.find(before);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + before.size());
  return text.substr(0, text.find(after));
}

// Those of inner structs too.
std::vector<Member> members_of(std::string_view source, std::string_view type) {
  static const std::map<std::string, std::uint32_t> bytes_of{{"u8", 1}, {"u16", 2}, {"u32", 4}};
  const auto ahead = source.substr(0, source.find(formatted("}} {};", type)));
  std::vector<Member> members;
  for (const auto& line : split(ahead.substr(ahead.rfind("struct {\n") + 9), "\n")) {
    if (line.starts_with("//")) continue;
    const auto declaration = line.substr(0, line.find(';'));
    const auto member_type = declaration.substr(0, declaration.find(' '));
    if (const auto plain = bytes_of.find(member_type); plain != bytes_of.end()) {
      members.push_back({plain->second, split(between(declaration, "[", "]"), " ")});
    } else {
      std::ranges::move(members_of(source, member_type), std::back_inserter(members));
    }
  }
  return members;
}

const std::vector<Member>& shared_members_of(std::string_view file, std::string_view kernel) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<Member>> known;  // the planner asks thousands of times
  const std::scoped_lock lock{mutex};
  const auto [entry, is_new] = known.try_emplace(formatted("{} {}", file, kernel));
  if (is_new) {
    const std::string source = source_of(file);
    const auto body = between(source, formatted("KERNEL void {}(", kernel), "\n}");
    const auto type = between(body, "SHARED(", ",");
    if (!type.empty()) entry->second = members_of(source, type);
  }
  return entry->second;
}

std::uint32_t value_of(const std::string& word, const Constants& constants) {
  if (word.front() <= '9') return static_cast<std::uint32_t>(std::stoul(word));
  const auto constant = std::ranges::find(constants, word, &Constants::value_type::first);
  if (constant == constants.end()) throw std::logic_error{"a kernel's row lacks " + word};
  return constant->second;
}

std::uint32_t length_of(const Member& member, const Constants& constants) {
  std::uint32_t sum = 0;
  std::uint32_t term = 1;
  for (std::size_t i = 0; i < member.length.size(); i += 2) {
    const std::string_view sign = i > 0 ? member.length[i - 1] : std::string_view{"*"};
    const std::uint32_t value = value_of(member.length[i], constants);
    if (sign == "+") sum += std::exchange(term, 1);
    term = sign == "/" ? term / value : term * value;
  }
  return sum + term;
}

}  // namespace

std::uint32_t shared_bytes_of(std::string_view file, std::string_view kernel,
                              const Constants& constants) {
  std::uint32_t bytes = 0;
  for (const Member& member : shared_members_of(file, kernel)) {
    bytes += member.element_bytes * length_of(member, constants);
  }
  return bytes;
}

}  // namespace corella::kernels
