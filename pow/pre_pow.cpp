#include "pow/pre_pow.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>

namespace corella {
namespace {

constexpr std::size_t kHeightAt = 2;
constexpr std::size_t kTimestampAt = 10;
constexpr std::size_t kPreviousBlockAt = 18;
constexpr std::size_t kTotalDifficultyAt = 226;

}  // namespace

HeaderFields read_pre_pow(std::span<const std::uint8_t> pre_pow) {
  HeaderFields fields{.version = boost::endian::load_big_u16(pre_pow.data()),
                      .height = boost::endian::load_big_u64(&pre_pow[kHeightAt]),
                      .timestamp = boost::endian::load_big_u64(&pre_pow[kTimestampAt]),
                      .total_difficulty = boost::endian::load_big_u64(&pre_pow[kTotalDifficultyAt]),
                      .secondary_scaling = boost::endian::load_big_u32(pre_pow.last<4>().data()),
                      .algorithms = (pre_pow.size() - kPrePowBytes) / kEpicAlgorithmBytes};
  std::copy_n(&pre_pow[kPreviousBlockAt], sizeof(Hash), fields.previous_block.begin());
  return fields;
}

Bytes make_pre_pow(const HeaderFields& fields) {
  Bytes pre_pow(kPrePowBytes + (fields.algorithms * kEpicAlgorithmBytes));
  boost::endian::store_big_u16(pre_pow.data(), fields.version);
  boost::endian::store_big_u64(&pre_pow[kHeightAt], fields.height);
  boost::endian::store_big_u64(&pre_pow[kTimestampAt], fields.timestamp);
  std::ranges::copy(fields.previous_block, &pre_pow[kPreviousBlockAt]);
  boost::endian::store_big_u64(&pre_pow[kTotalDifficultyAt],
                               fields.algorithms > 0 ? fields.algorithms : fields.total_difficulty);
  boost::endian::store_big_u32(&pre_pow[pre_pow.size() - 4], fields.secondary_scaling);
  return pre_pow;
}

}  // namespace corella
