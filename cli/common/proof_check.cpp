#include "cli/common/proof_check.hpp"

#include "config/values.hpp"
#include "pow/chain.hpp"
#include "pow/difficulty.hpp"
#include "pow/verify.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace corella::cli {
namespace {

constexpr std::size_t kLongestIndex = 20;  // digits

std::string text_of(const Json& value, const std::string& member) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_unsigned()) return std::to_string(value.get<std::uint64_t>());
  if (!value.is_array() || member == "nonce" || std::ranges::any_of(value, &Json::is_structured))
    throw Error{Fault::usage, "\"{}\" has the wrong type. Numbers are whole, and below 2^64.",
                member};
  std::string list;
  for (const Json& each : value) list += text_of(each, member) + ',';
  return list;
}

}  // namespace

Proof parse_proof(std::string_view text, const Puzzle& puzzle) {
  auto words = split(lower_case(text), ",[]\" \t\r\n");
  const bool is_tromps = std::erase(words, "solution") > 0;
  if (words.size() == 1 && words[0].size() > kLongestIndex) {
    const Bytes packed = parse_hex("--proof", words[0]);
    const std::size_t bytes = ((std::size_t{puzzle.proof_size} * puzzle.edge_bits) + 7) / 8;
    if (packed.size() == bytes) return unpack_proof(packed, puzzle.proof_size, puzzle.edge_bits);
    throw Error{Fault::usage,
                "--proof: a packed proof of {} has {} bytes, and this has {}. Check --algo.",
                name_of(puzzle), bytes, packed.size()};
  }
  const bool is_hex = is_tromps || std::ranges::any_of(words, [](const auto& word) {
                        return !to_integer(word) && to_integer(word, 16);
                      });
  Proof proof;
  for (const auto& word : words)
    proof.push_back(parse_integer("--proof", is_hex ? "0x" + hex_digits(word) : word));
  return proof;
}

Json verdict_on(const Proof& proof, const GraphOptions& graph) {
  graph.require_graphs(1);
  const Puzzle puzzle = graph.puzzle();
  const Verdict verdict = verify(graph.keys_of(graph.first_nonce()), puzzle, proof);
  if (verdict != Verdict::ok)
    return {{"valid", false}, {"reason", name_of(verdict)}, {"message", explanation_of(verdict)}};
  const Chain& chain = chain_of(graph.coin());
  const Hash hash = chain.proof_hash(proof, puzzle.edge_bits);
  const auto scale = chain.share_scale(graph.header(), puzzle.edge_bits);
  return {
      {"valid", true}, {"difficulty", chain.difficulty_of(hash, scale)}, {"hash", to_hex(hash)}};
}

BatchCheck::BatchCheck(GraphOptions common) : common_{std::move(common)} {
  graph_.declare(table_);
  for (const char* member : {"mining_hash", "nonce", "header", "pre_pow", "keys"})
    members_.emplace_back(member, table_.find(member));
}

Proof BatchCheck::take(std::string_view line) {
  if (line.size() > kLongestLine)
    throw Error{Fault::usage, "the line is longer than {}.", size_text(kLongestLine)};
  const Json object = Json::parse(line, nullptr, false);
  if (!object.is_object()) throw Error{Fault::usage, "the line is not a JSON object."};
  graph_ = common_;
  for (const auto& [name, row] : members_) {
    const auto value = object.find(name);
    if (value == object.end() || value->is_null()) continue;
    const auto text = text_of(*value, name);
    const bool is_taris_nonce = name == "nonce" && value->is_string() && text.size() == 16 &&
                                graph_.puzzle().family == Family::cuckaroo;
    row->set(is_taris_nonce ? "0x" + hex_digits(text) : text);
  }
  if (!graph_.has_source())
    throw Error{Fault::usage,
                R"(the line needs one of "header", "pre_pow", "mining_hash" and "keys".)"};
  if (!object.contains("nonce") && (object.contains("pre_pow") || object.contains("mining_hash")))
    throw Error{Fault::usage, R"(the line has no "nonce".)"};
  const auto proof = object.find("proof");
  if (proof == object.end()) throw Error{Fault::usage, R"(the line has no "proof".)"};
  if (proof->is_array() && std::ranges::all_of(*proof, &Json::is_number_unsigned))
    return proof->get<Proof>();
  return parse_proof(text_of(*proof, "proof"), graph_.puzzle());
}

Json BatchCheck::judge(std::string_view line) {
  try {
    const Proof proof = take(line);
    return verdict_on(proof, graph_);
  } catch (const Error& error) {
    return {{"valid", false}, {"reason", "bad_input"}, {"message", error.what()}};
  }
}

}  // namespace corella::cli
