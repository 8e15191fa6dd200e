// The stratum of Grin's node, which MWC and NiceHash speak too, and Epic Cash's variant of it.

#include "comms/stratum/dialect.hpp"
#include "support/format.hpp"

namespace corella::stratum {
namespace {

using json_line::member;

constexpr const char* kEpicAlgorithm = "cuckoo";

// Leaves the coin to the caller.
Message read_header_job(const Json& members, const Json& difficulty, const Job& last) {
  const auto height = whole_number_in(member(members, "height"));
  if (!height) return unreadable("height");
  const auto pre_pow = from_hex(json_line::text(members, "pre_pow").value_or(""));
  if (!pre_pow || pre_pow->empty()) return unreadable("pre_pow");
  const auto least = difficulty.is_null() ? last.difficulty : amount_in(difficulty);
  if (!least) return unreadable("difficulty");
  // An idle node's placeholder is no job, but shows that the node is there.
  if (*height == 0) return Reply{};
  return Job{.height = *height,
             .difficulty = *least,
             .pre_pow = *pre_pow,
             .nonce_prefix = last.nonce_prefix,
             .voids_earlier = member(members, "cleanjob") == true};
}

Message read_grin_job(const Json& members, const Job& last) {
  Message message = read_header_job(members, member(members, "difficulty"), last);
  auto* const job = std::get_if<Job>(&message);
  if (job == nullptr) return message;
  const std::size_t size = job->pre_pow.size();
  if (size < kPrePowBytes || size > kPrePowBytes + sizeof(std::uint64_t)) {
    return Unusable{
        formatted("its jobs have a pre_pow of {} bytes, where Grin's and MWC's have {}. Check "
                  "which coin the port is for",
                  size, kPrePowBytes)};
  }
  if (size > kPrePowBytes) {  // NiceHash's other way to give a prefix
    job->nonce_prefix.assign(job->pre_pow.begin() + kPrePowBytes, job->pre_pow.end());
    job->pre_pow.resize(kPrePowBytes);
  }
  job->coin = coin_of(job->header(), job->height);
  return completed(*job, members);
}

Json grin_share(const Share& share, const Json& /*session*/) {
  return {{"height", share.height},
          {"job_id", Json::parse(share.job_id)},
          {"nonce", share.nonce},
          {"edge_bits", share.edge_bits},
          {"pow", share.proof}};
}

// Epic Cash lists a [name, difficulty] for each algorithm.
Json cuckoo_entry_in(const Json& pairs) {
  for (const Json& pair : pairs) {
    if (pair.is_array() && pair.size() == 2 && lower_case(contents_of(pair[0])) == kEpicAlgorithm)
      return pair[1];
  }
  return nullptr;
}

Message read_epic_job(const Json& members, const Job& last) {
  const auto wanted = lower_case(json_line::text(members, "algorithm").value_or(kEpicAlgorithm));
  if (wanted != kEpicAlgorithm) return OtherAlgorithm{Coin::epic, wanted};
  Message message = read_header_job(members, cuckoo_entry_in(member(members, "difficulty")), last);
  auto* const job = std::get_if<Job>(&message);
  if (job == nullptr) return message;
  if (!is_epic_pre_pow(job->pre_pow)) {
    return Unusable{
        "it speaks Epic Cash's stratum, but with headers that Corella does not know. Check which "
        "coin the port is for"};
  }
  job->coin = Coin::epic;
  job->network_difficulty = whole_number_in(cuckoo_entry_in(member(members, "block_difficulty")));
  return completed(*job, members);
}

Json epic_share(const Share& share, const Json& session) {
  Json params = grin_share(share, session);
  params.erase("edge_bits");
  params["pow"] = {{"Cuckoo", Json::array({share.edge_bits, share.proof})}};
  return params;
}

}  // namespace

const Dialect& grin_dialect() {
  static constexpr Dialect kDialect{.job_method = "getjobtemplate",
                                    .keepalive_method = "keepalive",
                                    .job_params = [] { return Json(); },
                                    .read_job = read_grin_job,
                                    .share_params = grin_share};
  return kDialect;
}

const Dialect& epic_dialect() {
  static constexpr Dialect kDialect{
      .job_method = "getjobtemplate",
      .keepalive_method = "keepalive",
      .job_params = [] { return Json{{"algorithm", kEpicAlgorithm}}; },
      .read_job = read_epic_job,
      .share_params = epic_share};
  return kDialect;
}

}  // namespace corella::stratum
