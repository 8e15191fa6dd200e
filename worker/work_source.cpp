#include "worker/work_source.hpp"

#include <utility>

#include "pow/keys.hpp"
#include "support/error.hpp"

namespace corella {

void WorkSource::assign(protocol::Job job, Time now) {
  if (family_ == Family::cuckaroo && job.pre_pow.size() != kMiningHashBytes) {
    throw Error{Fault::protocol,
                "a Cuckaroo job's \"pre_pow\" is a mining hash of {} bytes, and this one has {}",
                kMiningHashBytes, job.pre_pow.size()};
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
  return {job_keys(family_, job_.pre_pow, nonce), nonce, job_.id, tip_.get_token()};
}

}  // namespace corella
