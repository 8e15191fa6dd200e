// Everything from the miner goes into the page as text nodes, never as markup.
"use strict";

const POLL_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 5000;
const ABSENT = "–";
const CHART = { width: 340, height: 170, left: 40, right: 6, top: 12, bottom: 20 };
const STATE_TONES = { mining: "good", too_hot: "bad", restarting: "bad", set_aside: "bad" };

const byId = (id) => document.getElementById(id);

function element(tag, attributes, ...children) {
  const node = ["svg", "line", "path", "text"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function coloured(node, colour) {
  node.style.color = colour;
  return node;
}

function number(value, digits = 0, unit = "") {
  return value == null ? ABSENT : value.toFixed(digits) + unit;
}

function interval(range) {
  return range ? `95%: ${number(range.low, 2)} to ${number(range.high, 2)}` : "";
}

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${(seconds / 3600).toFixed(1)} h`;
  return `${(seconds / 86400).toFixed(1)} days`;
}

function figure(name, value, note = "") {
  return element("dl", {}, element("dt", {}, name),
    element("dd", {}, String(value), element("small", {}, note)));
}

// The smallest round number that is at least `value`, and whose half is round too.
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 6, 8, 10].find((step) => step * power >= value);
}

// Each series is {name, colour, values}; a null value leaves a gap.
function drawChart(id, times, series, leastTop) {
  const known = series.flatMap(({ values }) => values).filter((value) => value != null);
  const target = byId(id).lastElementChild;
  if (known.length === 0) {
    target.replaceChildren(element("small", {}, "No readings."));
    return;
  }
  const top = roundUp(known.reduce((a, b) => Math.max(a, b), leastTop));
  const span = Math.max(times.at(-1) - times[0], 10);
  const [right, bottom] = [CHART.width - CHART.right, CHART.height - CHART.bottom];
  const x = (time) => right - (right - CHART.left) * (times.at(-1) - time) / span;
  const y = (value) => bottom - (bottom - CHART.top) * value / top;
  const label = (text, atX, atY, anchor) =>
    element("text", { x: atX, y: atY, "text-anchor": anchor }, text);

  const axes = [0, top / 2, top].flatMap((level) => [
    element("line", { x1: CHART.left, x2: right, y1: y(level), y2: y(level) }),
    label(String(Number(level.toPrecision(3))), CHART.left - 6, y(level) + 4, "end")]);
  const paths = series.map(({ colour, values }) => {
    const steps = values.map((value, i) => value == null ? "" :
      `${values[i - 1] == null ? "M" : "L"}${x(times[i]).toFixed(1)} ${y(value).toFixed(1)}h0`);
    return coloured(element("path", { d: steps.join("") }), colour);
  });
  const latest = series.map(({ name, values }) => `${name} ${number(values.at(-1), 1)}`);
  target.replaceChildren(
    element("svg",
      { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": latest.join(", ") },
      ...axes, ...paths,
      label(`${duration(span)} ago`, CHART.left, CHART.height - 4, "start"),
      label("now", right, CHART.height - 4, "end")),
    element("p", { class: "legend" }, ...series.map(({ name, colour }) =>
      element("span", {}, coloured(element("span", {}, "● "), colour), name))));
}

function showCharts(status, { samples }) {
  const times = samples.map((sample) => sample.seconds);
  const ofWorkers = (key) => status.workers.map((worker, index) => ({
    name: `${index} (${worker.device})`,
    colour: `hsl(${210 + 137.5 * index} 70% 52%)`,
    values: samples.map((sample) => sample[key][index]),
  }));
  const ofShares = Object.entries({ stale: "warn", rejected: "bad", accepted: "good" })
    .map(([name, tone]) =>
      ({ name, colour: `var(--${tone})`, values: samples.map((sample) => sample[name]) }));
  drawChart("speed-chart", times, ofWorkers("graphs_per_second"), 0.1);
  drawChart("temperature-chart", times, ofWorkers("celsius"), 100);
  drawChart("shares-chart", times, ofShares, 2);
}

function workerCard(worker, index) {
  const place = [worker.device, worker.pci_address].filter(Boolean).join(", ");
  const card = element("article", {},
    element("header", {},
      element("h2", {}, `Worker ${index}: ${worker.name}`),
      element("span", { class: `badge ${STATE_TONES[worker.state] ?? "warn"}` },
        worker.state.replace("_", " ")),
      element("small", {}, place)),
    element("div", {},
      figure("Graphs/s", number(worker.graphs_per_second, 2)),
      figure("Fidelity", number(worker.fidelity?.estimate, 2)),
      figure("Accepted", worker.shares.accepted),
      figure("Rejected", worker.shares.rejected),
      figure("Stale", worker.shares.stale),
      figure("Temperature", number(worker.celsius, 0, " °C")),
      figure("Fan", number(worker.fan_percent, 0, "%")),
      figure("Power", number(worker.watts, 0, " W")),
      figure("J/graph", number(worker.joules_per_graph, 1)),
      figure("Restarts", worker.restarts)),
    element("small", {}, worker.plan));
  if (worker.last_error) card.append(element("p", { class: "bad" }, `Last error: ${worker.last_error}`));
  return card;
}

function showHealth(word, problems) {
  byId("health").textContent = word;
  byId("health").className = `badge ${problems.length > 0 ? "bad" : "good"}`;
  byId("problems").hidden = problems.length === 0;
  byId("problems").replaceChildren(...problems.map((text) => element("li", {}, text)));
}

function showStatus(status) {
  const { shares, fidelity, credited_graphs_per_second: credited } = status;
  document.title = `${number(status.graphs_per_second, 2)} graphs/s · Corella`;
  showHealth(status.problems.length > 0 ? "needs attention" : "healthy", status.problems);
  byId("summary").textContent = [
    `C${status.edge_bits} on ${status.pool ?? "no pool"}`, `height ${status.height}`,
    `up ${duration(status.seconds)}`, `version ${status.version}`].join(" · ");
  byId("pool-error").hidden = !status.last_pool_error;
  byId("pool-error").textContent = `Last pool error: ${status.last_pool_error}`;
  byId("totals").replaceChildren(
    figure("Graphs/s", number(status.graphs_per_second, 2),
      `${number(status.mean_graphs_per_second, 2)} since the start`),
    figure("Implied by shares", number(credited?.estimate, 2), interval(credited)),
    figure("Fidelity", number(fidelity?.estimate, 2), interval(fidelity)),
    figure("Accepted shares", shares.accepted,
      `${shares.rejected} rejected, ${shares.stale} stale, ${status.blocks} blocks`),
    figure("Power", number(status.watts, 0, " W")));
  byId("workers").replaceChildren(...status.workers.map(workerCard));
}

async function fetchJson(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}

async function poll() {
  setTimeout(poll, POLL_MILLISECONDS);
  const answers = await Promise.all(["api/v1/status", "api/v1/history"].map(fetchJson))
    .catch(() => null);
  document.body.classList.toggle("out-of-date", !answers);
  if (!answers) {
    document.title = "No answer · Corella";
    showHealth("no answer", ["The miner does not answer. These are the last figures it gave."]);
    return;
  }
  showStatus(answers[0]);
  showCharts(...answers);
}

poll();
