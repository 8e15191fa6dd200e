#include "console/status_table.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "master/earnings.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

// As a terminal's graphic renditions.
enum class Tone : std::uint8_t { plain = 0, strong = 1, bad = 31, good = 32, doubtful = 33 };

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

constexpr std::array kHeadings{"#",    "Device", "State", "Graphs/s", "Fidelity", "Acc/Rej/Stale",
                               "Temp", "Watts",  "Fan",   "J/graph"};
constexpr std::size_t kTextColumns = 3;
constexpr std::size_t kFidelityColumn = 4;
using Row = std::array<Cell, kHeadings.size()>;

std::string paint(const Cell& cell, bool colour) {
  if (!colour || cell.tone == Tone::plain) return cell.text;
  return formatted("\x1b[{}m{}\x1b[0m", static_cast<int>(cell.tone), cell.text);
}

Cell figure(std::optional<double> value, unsigned decimals, std::string_view unit = "") {
  return {value ? formatted("{:.{}f}{}", *value, decimals, unit) : "-"};
}

Cell fidelity_cell(const Yield& yield) {
  const bool is_telling = yield.fidelity && yield.fidelity_is_telling;
  return figure(is_telling ? std::optional{yield.fidelity->estimate} : std::nullopt, 2);
}

Cell shares_cell(const Ledger& ledger) {
  return {formatted("{}/{}/{}", ledger.count(Outcome::accepted), ledger.count(Outcome::rejected),
                    ledger.count(Outcome::stale))};
}

Tone tone_of(WorkerState state) {
  if (state == WorkerState::mining) return Tone::good;
  return state == WorkerState::too_hot || state == WorkerState::restarting ||
                 state == WorkerState::set_aside
             ? Tone::bad
             : Tone::doubtful;
}

std::vector<Row> rows_of(const MiningStatus& status, unsigned decimals) {
  std::vector<Row> rows(1);
  std::ranges::transform(kHeadings, rows[0].begin(),
                         [](const char* heading) { return Cell{heading, Tone::strong}; });
  for (const auto& worker : status.workers) {
    rows.push_back({Cell{std::to_string(rows.size() - 1)}, Cell{printable(worker.device)},
                    Cell{in_words(name_of(worker.state)), tone_of(worker.state)},
                    figure(worker.graphs_per_second, decimals), fidelity_cell(worker.yield),
                    shares_cell(worker.yield.ledger), figure(worker.sensors.celsius, 0, " C"),
                    figure(worker.sensors.watts, 0), figure(worker.sensors.fan_percent, 0, "%"),
                    figure(worker.joules_per_graph(), 1)});
  }
  if (status.workers.size() > 1) {
    rows.push_back({Cell{}, Cell{"Total", Tone::strong}, Cell{},
                    figure(status.graphs_per_second(), decimals), fidelity_cell(status.yield),
                    shares_cell(status.yield.ledger), Cell{}, figure(status.watts(), 0)});
  }
  return rows;
}

// The last columns give way if the first ones are unusually wide.
std::vector<std::string> aligned(const std::vector<Row>& rows, std::size_t columns, bool colour) {
  std::vector<std::string> lines(rows.size());
  std::size_t used = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    const auto is_blank = [&](const Row& row) { return row.at(column).text == "-"; };
    if (column == kFidelityColumn && std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    const auto width_in = [&](const Row& row) { return row.at(column).text.size(); };
    const std::size_t width = width_in(std::ranges::max(rows, {}, width_in));
    used += 1 + width;
    if (used > kStatusColumns) break;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string padding(width - width_in(rows[row]), ' ');
      const auto text = paint(rows[row].at(column), colour);
      lines[row] += " " + (column < kTextColumns ? text + padding : padding + text);
    }
  }
  for (auto& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

// The lines after the first are indented.
std::vector<std::string> wrapped(std::string text) {
  constexpr std::string_view kIndent = "   ";
  std::vector<std::string> lines;
  while (text.size() > kStatusColumns) {
    const std::size_t space = text.rfind(' ', kStatusColumns);
    const bool is_one_word = space == std::string::npos || space <= kIndent.size();
    lines.push_back(text.substr(0, is_one_word ? kStatusColumns : space));
    text.replace(0, is_one_word ? kStatusColumns : space + 1, kIndent);
  }
  lines.push_back(text);
  return lines;
}

std::string period_text(double seconds) {
  if (seconds < 120) return formatted("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
  if (seconds < 7200) return formatted("{:.0f} min", seconds / 60);
  if (seconds < 2 * 86'400) return formatted("{:.1f} hours", seconds / 3600);
  return formatted("{:.1f} days", seconds / 86'400);
}

std::string heading_of(const MiningStatus& status) {
  const auto time = static_cast<std::time_t>(status.time);
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y-%m-%d %H:%M:%S", std::localtime(&time));
  const auto seconds = static_cast<std::uint64_t>(status.seconds);
  auto work = status.awaits_puzzle ? "" : name_of(status.puzzle) + ", ";
  if (status.network.coin != Coin::unknown)
    work = formatted("{} {}", chain_of(status.network.coin).name, work);
  return formatted("{}  {}{}{}{}, up {}:{:02}:{:02}", stamp.data(), legible(status.rig_name),
                   status.rig_name.empty() ? "" : ": ", work, in_words(name_of(status.state())),
                   seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::vector<std::string> pools_of(const MiningStatus& status) {
  std::vector<std::string> lines;
  for (const PoolStatus& pool : status.pools) {
    const char* const role = lines.empty() ? "Pool" : "Backup";
    auto& line =
        lines.emplace_back(formatted("{}: {}, ", status.is_demo ? "Test pool" : role, pool.name));
    if (pool.state == PoolState::in_use) {
      line += formatted("height {}", status.height);
      if (pool.latency_seconds)
        line += formatted(", latency {:.0f} ms", *pool.latency_seconds * 1000);
    } else {
      line += pool.state == PoolState::resting ? "whose chain wants " + pool.wanted_algorithm
                                               : in_words(name_of(pool.state));
    }
  }
  if (status.pool_switches > 0)
    lines.push_back(formatted("Pool switches: {}", status.pool_switches));
  return lines;
}

std::string speed_of(const Yield& yield, unsigned decimals) {
  auto line =
      formatted("Since the start: {:.{}f} graphs/s", yield.mean_graphs_per_second, decimals);
  const auto& credited = yield.credited_graphs_per_second;
  if (credited && yield.ledger.count(Outcome::accepted) > 0) {
    line += formatted("; shares imply {:.2f} (95%: {:.2f} to {:.2f})", credited->estimate,
                      credited->low, credited->high);
  }
  return line;
}

std::string solutions_of(const MiningStatus& status) {
  std::string line = "Solutions: ";
  for (const Outcome outcome : kOutcomes) {
    const std::uint64_t count = status.yield.ledger.count(outcome);
    if (count > 0 || outcome <= Outcome::stale)
      line += formatted("{} {}, ", in_words(name_of(outcome)), count);
  }
  return line + formatted("blocks {}", status.blocks);
}

// Each is left out until there is something to say.
std::vector<std::string> prospects_of(const MiningStatus& status) {
  std::vector<std::string> lines;
  if (status.last_share_time && status.best_difficulty) {
    lines.push_back(formatted("Last share: {} ago; the best had difficulty {}",
                              period_text(std::max(0.0, status.time - *status.last_share_time)),
                              *status.best_difficulty));
  }
  if (status.network.difficulty)
    lines.push_back(formatted("Network difficulty: {}", *status.network.difficulty));
  if (const auto share = status.seconds_a_share()) {
    auto& line = lines.emplace_back("Expected: a share every " + period_text(*share));
    if (const auto block = status.seconds_a_block())
      line += ", a block every " + period_text(*block);
  }
  return lines;
}

// Empty if it has no figure.
std::string day_text(const Earnings& day, std::string_view ticker) {
  std::vector<std::string> parts;
  if (day.coins)
    parts.push_back(formatted("{:.{}f} {}", *day.coins, *day.coins < 1 ? 4 : 2, ticker));
  for (const auto& [name, money] :
       {std::pair{"income", day.income}, {"cost", day.cost}, {"profit", day.profit}}) {
    if (money) parts.push_back(formatted("{} {:.2f}", name, *money));
  }
  return join(parts, ", ");
}

std::vector<std::string> days_of(const MiningStatus& status) {
  const auto ticker = chain_of(status.network.coin).ticker;
  const Earnings rig = earnings_of(status);
  std::vector<std::string> lines;
  if (const auto text = day_text(rig, ticker); !text.empty()) lines.push_back("A day: " + text);
  for (std::size_t index = 0; status.workers.size() > 1 && index < status.workers.size(); ++index) {
    const auto text = day_text(earnings_of(status, status.workers[index]), ticker);
    if (!text.empty()) lines.push_back(formatted("  Worker {}: {}", index, text));
  }
  if (!rig.waits_for.empty())
    lines.push_back(
        formatted("{} for {}", rig.coins ? "The profit waits" : "Earnings wait", rig.waits_for));
  return lines;
}

std::vector<std::string> mishaps_of(const MiningStatus& status) {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < status.workers.size(); ++index) {
    const WorkerStatus& worker = status.workers[index];
    if (worker.last_error.empty()) continue;
    lines.push_back(formatted("Worker {}: restarts {}; its last error: {}", index, worker.restarts,
                              worker.last_error));
  }
  if (!status.last_pool_error.empty())
    lines.push_back("Last pool error: " + status.last_pool_error);
  return lines;
}

}  // namespace

std::vector<std::string> status_table(const MiningStatus& status, const StatusStyle& style,
                                      bool colour) {
  std::vector<std::string> lines;
  const auto add = [&](const std::vector<std::string>& texts, Tone tone = Tone::plain) {
    for (const auto& text : texts) {
      for (const auto& line : wrapped(" " + printable(text)))
        lines.push_back(paint({line, tone}, colour));
    }
  };
  for (const auto& line : wrapped(heading_of(status)))
    lines.push_back(paint({line, Tone::strong}, colour));
  std::ranges::move(aligned(rows_of(status, style.speed_decimals),
                            kHeadings.size() - (style.shows_energy ? 0 : 1), colour),
                    std::back_inserter(lines));
  add(pools_of(status));
  add({speed_of(status.yield, style.speed_decimals), solutions_of(status)});
  add(prospects_of(status));
  add(days_of(status));
  add(mishaps_of(status), Tone::doubtful);
  add(status.problems(),
      status.state() == RigState::starting || status.is_paused ? Tone::doubtful : Tone::bad);
  return lines;
}

std::string speed_line(const MiningStatus& status, const StatusStyle& style) {
  std::vector<std::string> speeds;
  speeds.reserve(status.workers.size());
  for (const auto& worker : status.workers)
    speeds.push_back(figure(worker.graphs_per_second, style.speed_decimals).text);
  return formatted("Speed: {:.{}f} graphs/s{}", status.graphs_per_second(), style.speed_decimals,
                   speeds.size() > 1 ? formatted(" ({})", join(speeds, ", ")) : "");
}

}  // namespace corella
