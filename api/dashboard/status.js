// Shows one status of the miner.
import { ABSENT, byId, compact, duration, element, fill, isSelected, number } from "./elements.js";

// Each state in words, and its tone.
const RIG_STATES = {
  starting: ["Starting", "calm", "The cards are being prepared and tested. This can take a minute."],
  mining: ["Mining", "good"],
  paused: ["Paused", "calm", "Nothing is being mined, and the cards' memory is free."],
  no_pool: ["Not mining: no pool", "bad"],
  resting: ["Waiting", "calm", "Nothing is being mined while the chain wants another algorithm."],
  stalled: ["Not mining: no card is at work", "bad"],
};
const WORKER_STATES = {
  waiting: ["About to start", "calm"],
  starting: ["Starting", "calm"],
  idle: ["Waiting for a job", "calm"],
  mining: ["Mining", "good"],
  paused: ["Paused", "calm"],
  too_hot: ["Cooling down", "bad"],
  restarting: ["Restarting", "warn"],
  set_aside: ["Set aside after failures", "bad"],
};
const POOL_STATES = {
  in_use: ["In use", "good"],
  standby: ["Standing by", "calm"],
  connecting: ["Connecting", "calm"],
  resting: ["Wants another algorithm", "calm"],
  not_paying: ["Not paying", "warn"],
  down: ["Unreachable", "bad"],
};
const EVENT_TONES = { warning: "warn", error: "bad" };

const badge = ([words, tone]) => element("span", { class: `badge ${tone}` }, words);
const range = ({ low, high }) => `likely ${number(low, 2)} to ${number(high, 2)}`;

function figure(name, value, ...notes) {
  return element("dl", {}, element("dt", {}, name),
    element("dd", {}, element("span", {}, String(value)),
      ...notes.map((note) => note && element("small", {}, note))));
}

function otherShares(shares) {
  return ["rejected", "stale", "unanswered", "invalid", "pending"]
    .filter((outcome) => shares[outcome] > 0)
    .map((outcome) => `${shares[outcome]} ${outcome}`).join(", ");
}

function totals(status) {
  const { shares, fidelity, earnings, credited_graphs_per_second: credited } = status;
  const isCredited = credited && shares.accepted > 0;
  const isIdle = !["mining", "starting"].includes(status.state);
  return [
    figure("Speed, graphs/s", number(status.graphs_per_second, 2),
      `Mean of the last minute${isIdle ? "; nothing mines now" : ""}`,
      `${number(status.mean_graphs_per_second, 2)} since the start`),
    figure("Speed by shares", isCredited ? number(credited.estimate, 2) : ABSENT,
      "What the pool has credited since the start", isCredited && range(credited)),
    figure("Fidelity", status.fidelity_is_telling ? number(fidelity.estimate, 2) : ABSENT,
      "Cycles found over those expected since the start; 1 is sound",
      status.fidelity_is_telling ? range(fidelity) : "too few graphs to tell yet"),
    figure("Accepted shares", shares.accepted,
      earnings.last_share_time == null ? "None since the start"
        : `Since the start; the last ${duration(Math.max(0, status.time - earnings.last_share_time))} ago`,
      otherShares(shares)),
    status.watts != null && figure("Power", number(status.watts, 0, " W"), "The cards, now")];
}

function earningsOf({ earnings, blocks, demo }) {
  const known = (value, name, format, ...notes) => value != null && figure(name, format(value), ...notes);
  return [
    known(earnings.grin_per_day, "GRIN a day", (grin) => number(grin, 2),
      demo ? "Make-believe, on the test pool" : "Expected at this speed, before a pool's fee"),
    known(earnings.seconds_per_share, "A share every", duration, "Expected at this speed"),
    known(earnings.seconds_per_block, "A block every", duration, "Expected at this speed",
      `${blocks} found since the start`),
    known(earnings.network_difficulty, "Network difficulty", compact, "Of the latest job"),
    known(earnings.best_share_difficulty, "Best share", compact, "Its difficulty, since the start")];
}

function workerCard(worker, index) {
  const reading = (value, name, digits, unit) => value != null && figure(name, number(value, digits, unit));
  const isFailing = ["restarting", "set_aside"].includes(worker.state);
  return element("article", {},
    element("header", {},
      element("h2", {}, `Worker ${index}: ${worker.name}`),
      badge(WORKER_STATES[worker.state]),
      element("small", {}, [worker.device, worker.pci_address].filter(Boolean).join(", "))),
    element("div", {},
      figure("Graphs/s", number(worker.graphs_per_second, 2), "last minute"),
      figure("Accepted", worker.shares.accepted, otherShares(worker.shares) || "since the start"),
      figure("Fidelity", worker.fidelity_is_telling ? number(worker.fidelity.estimate, 2) : ABSENT,
        "since the start"),
      reading(worker.celsius, "Temperature", 0, " °C"),
      reading(worker.fan_percent, "Fan", 0, "%"),
      reading(worker.watts, "Power", 0, " W"),
      reading(worker.joules_per_graph, "Energy", 1, " J/graph"),
      worker.restarts > 0 && figure("Restarts", worker.restarts, "since the start")),
    isFailing && element("p", { class: "bad" }, worker.last_error));
}

function roleOf(status, index) {
  if (status.demo) return "Test pool";
  return index === 0 ? "Main pool" : "Backup pool";
}

function poolRow(pool, role) {
  const latency = pool.latency_seconds != null && `Answers in ${number(pool.latency_seconds * 1000)} ms`;
  return element("li", {},
    element("header", {}, element("span", {}, `${role}: ${pool.pool}`), badge(POOL_STATES[pool.state])),
    element("small", {}, pool.complaint ?? latency));
}

function eventRow({ time, level, text, count }) {
  const date = new Date(time * 1000);
  return element("li", {},
    element("time", { datetime: date.toISOString() },
      date.toLocaleString([], { dateStyle: "medium", timeStyle: "medium" }),
      count > 1 && `, ${count} times so far`),
    element("p", { class: EVENT_TONES[level] ?? "" }, text));
}

// Its rows move as others come, so all stand still while one is selected.
function showRows(id, rows) {
  byId(id).parentElement.hidden = rows.length === 0;
  if (!isSelected(byId(id))) fill(byId(id), rows);
}

// Each notice is its text and its tone.
export function showState(words, tone, notices) {
  if (byId("state").textContent !== words) byId("state").textContent = words;
  byId("state").className = `badge ${tone}`;
  byId("notices").hidden = notices.length === 0;
  fill(byId("notices"), notices.map(([text, look]) => element("li", { class: look }, text)));
}

export function showStatus(status) {
  const [words, tone, explanation] = RIG_STATES[status.state];
  // That the rig is starting or paused is a problem too, which the explanation covers.
  const problems = explanation && status.state !== "resting" ? [] : status.problems;
  const notices = problems.map((text) => [text, "bad"]);
  if (explanation) notices.unshift([explanation, "calm"]);
  const needsAttention = status.state === "mining" && notices.length > 0;
  if (status.demo) notices.push(["This is the built-in test pool, which pays nothing.", "calm"]);
  if (status.pools.findIndex((pool) => pool.state === "in_use") > 0)
    notices.push([`A backup pool is in use: ${status.pool}`, "warn"]);
  showState(needsAttention ? "Mining, but needs attention" : words, needsAttention ? "warn" : tone, notices);

  const name = status.rig_name ? `${status.rig_name} · Corella` : "Corella";
  document.title =
    `${status.state === "mining" ? `${number(status.graphs_per_second, 2)} graphs/s` : words} · ${name}`;
  fill(byId("rig-name"), [new Text(name)]);
  fill(byId("summary"), [
    `C${status.edge_bits}`, status.pool && ` · height ${status.height}`, ` · up ${duration(status.seconds)}`,
    ` · version ${status.version}`].map((text) => element("span", {}, text)));
  fill(byId("totals"), totals(status));
  fill(byId("earnings"), earningsOf(status));
  fill(byId("workers"), status.workers.map(workerCard));
  showRows("pools", status.pools.map((pool, index) => poolRow(pool, roleOf(status, index))));
  showRows("events", status.events.map(eventRow));
}
