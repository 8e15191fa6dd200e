// Shows one status of the miner.
import { ABSENT, byId, compact, duration, element, fill, number } from "./elements.js";

// Each state in words, and its tone.
const RIG_STATES = {
  starting: ["Starting", "calm", "The cards are being prepared and tested. This can take a minute."],
  awaiting_job: ["Waiting for the pool", "calm", "No pool has sent a job yet."],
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

const known = (value, name, format, ...notes) => value != null && figure(name, format(value), ...notes);
const money = (amount) => number(amount, 2);

// Of the rig, or of one card.
function aDay(day, ticker) {
  return [
    known(day.coins_per_day, `${ticker} a day`, (coins) => number(coins, coins < 1 ? 4 : 2), "Before a pool's fee"),
    known(day.income_per_day, "Income a day", money),
    known(day.cost_per_day, "Electricity a day", money),
    known(day.profit_per_day, "Profit a day", money)];
}

function earningsOf({ earnings, blocks }) {
  return [
    ...aDay(earnings, earnings.ticker),
    earnings.waits_for && figure(earnings.coins_per_day == null ? "Earnings" : "Profit a day", ABSENT,
      `Waiting for ${earnings.waits_for}`),
    known(earnings.seconds_per_share, "A share every", duration, "Expected at this speed"),
    known(earnings.seconds_per_block, "A block every", duration, "Expected at this speed",
      `${blocks} found since the start`),
    known(earnings.network_difficulty, "Network difficulty", compact, "Of the latest job"),
    known(earnings.best_share_difficulty, "Best share", compact, "Its difficulty, since the start")];
}

function workerCard(worker, index, ticker) {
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
      ...aDay(worker.earnings, ticker),
      worker.restarts > 0 && figure("Restarts", worker.restarts, "since the start")),
    worker.last_error && element("p", { class: isFailing ? "bad" : "calm" }, `Last error: ${worker.last_error}`));
}

function roleOf(status, index) {
  if (status.demo) return "Test pool";
  return index === 0 ? "Main pool" : "Backup pool";
}

function poolRow(pool, role) {
  const latency = pool.latency_seconds != null && `Answers in ${number(pool.latency_seconds * 1000)} ms`;
  const state = pool.state === "in_use" && pool.complaint ? ["In use, with trouble", "warn"] : POOL_STATES[pool.state];
  return element("li", {},
    element("header", {}, element("span", {}, `${role}: ${pool.pool}`), badge(state)),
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

function showRows(id, rows) {
  byId(id).parentElement.hidden = rows.length === 0;
  fill(byId(id), rows);
}

// Each notice is its text and its tone.
export function showState(words, tone, notices) {
  if (byId("state").textContent !== words) byId("state").textContent = words;
  byId("state").className = `badge ${tone}`;
  byId("notices").hidden = notices.length === 0;
  fill(byId("notices"), notices.map(([text, look]) => element("li", { class: look }, text)));
}

const nameOf = (status) => status.rig_name ? `${status.rig_name} · Corella` : "Corella";

export function showRigState(status) {
  const awaitsJob = status.state === "starting" && status.workers.length > 0 && !status.pool;
  const [words, tone, explanation] = RIG_STATES[awaitsJob ? "awaiting_job" : status.state];
  // That the rig is starting or paused is a problem too, which the explanation covers.
  const problems = explanation && status.state !== "resting" ? [] : status.problems;
  const notices = problems.map((text) => [text, "bad"]);
  if (explanation) notices.unshift([explanation, "calm"]);
  const needsAttention = status.state === "mining" && notices.length > 0;
  if (status.demo) notices.push(["This is the built-in test pool, which pays nothing.", "calm"]);
  if (status.pools.findIndex((pool) => pool.state === "in_use") > 0)
    notices.push([`A backup pool is in use: ${status.pool}`, "warn"]);
  showState(needsAttention ? "Mining, but needs attention" : words, needsAttention ? "warn" : tone, notices);

  document.title =
    `${status.state === "mining" ? `${number(status.graphs_per_second, 2)} graphs/s` : words} · ${nameOf(status)}`;
}

export function showFigures(status) {
  fill(byId("rig-name"), [new Text(nameOf(status))]);
  const work = [status.earnings.coin, status.algorithm].filter(Boolean).join(" ");
  const facts = [work, status.pool, status.pool && `height ${status.height}`, `up ${duration(status.seconds)}`,
    `version ${status.version}`];
  fill(byId("summary"), [new Text(facts.filter(Boolean).join(" · "))]);
  fill(byId("totals"), totals(status));
  fill(byId("earnings"), earningsOf(status));
  fill(byId("workers"), status.workers.map((worker, index) => workerCard(worker, index, status.earnings.ticker)));
  showRows("pools", status.pools.map((pool, index) => poolRow(pool, roleOf(status, index))));
  showRows("events", status.events.map(eventRow));
}
