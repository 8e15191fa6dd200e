#include "worker/work_source.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <utility>

#include "pow/keys.hpp"
#include "support/error.hpp"

namespace corella {

namespace {

Keys keys_in(const std::vector<Bytes>& words) {
  Keys keys{};
  if (words.size() != keys.size() ||
      std::ranges::count(words, sizeof keys[0], &Bytes::size) != std::ssize(keys))
    throw Error{Fault::protocol, "a job's \"keys\" are four strings of 16 hex digits"};
  std::ranges::transform(words, keys.begin(), [](const Bytes& word) {
    return boost::endian::load_big_u64(word.data());
  });
  return keys;
}

}  // namespace

void WorkSource::assign(protocol::Job job, Time now) {
  if (job.keys.has_value() == job.pre_pow.has_value())
    throw Error{Fault::protocol, R"(a job has either "pre_pow" or "keys")"};
  if (job.pre_pow && family_ == Family::cuckaroo && job.pre_pow->size() != kMiningHashBytes) {
    throw Error{Fault::protocol,
                "a Cuckaroo job's \"pre_pow\" is a mining hash of {} bytes, and this one has {}",
                kMiningHashBytes, job.pre_pow->size()};
  }
  if (job.keys) {
    given_keys_ = keys_in(*job.keys);
    job.nonce_count = std::min<std::uint64_t>(job.nonce_count, 1);
  }
  if (job.new_tip) pause();
  job_ = std::move(job);
  received_ = now;
}

void WorkSource::pause() {
  job_.nonce_count = 0;
  std::exchange(tip_, {}).request_stop();
}

bool WorkSource::has_work(Time now) const {
  return job_.nonce_count > 0 && now - received_ < kOldestJob;
}

GraphTask WorkSource::take() {
  --job_.nonce_count;
  const std::uint64_t nonce = job_.first_nonce++;
  return {job_.pre_pow ? job_keys(family_, *job_.pre_pow, nonce) : given_keys_, nonce, job_.id,
          tip_.get_token()};
}

}  // namespace corella
