// Keeps the page up with the miner.
import { charts } from "./charts.js";
import { forgetRefusal, showControls, takeOrders } from "./controls.js";
import { byId, duration, fill } from "./elements.js";
import { showFigures, showRigState, showState } from "./status.js";

const POLL_MILLISECONDS = 2000;
const SILENCE_MILLISECONDS = 7000; // after a question, until the page warns
const PATIENCE_MILLISECONDS = 30000; // enough for a slow link
const HISTORY_SECONDS = 3600;

let status = null;
let lastAnswer = null; // when the last new figures came
let firstUnanswered = null; // when they were next asked for
let failures = 0; // in a row
let history = { next: 0, samples: [] };

const isSelecting = () => !getSelection().isCollapsed;

async function fetchJson(path, patience = PATIENCE_MILLISECONDS) {
  const response = await fetch(path, { signal: AbortSignal.timeout(patience) });
  return response.ok ? response.json() : null;
}

// The state is always live, but a change to the figures would spoil what is being copied.
function show() {
  const now = performance.now();
  const isSilent = failures > 1 || now - (firstUnanswered ?? now) > SILENCE_MILLISECONDS;
  if (!isSilent && document.body.classList.contains("out-of-date")) forgetRefusal();
  document.body.classList.toggle("out-of-date", isSilent);
  byId("frozen").hidden = !isSelecting();
  if (isSilent) {
    document.title = "No answer · Corella";
    const since = status ? ` It last did ${duration((now - lastAnswer) / 1000)} ago, with these figures.` : "";
    showState("No answer", "bad", [[`The miner does not answer.${since}`, "bad"]]);
  } else if (status) {
    showRigState(status);
    showControls(status);
  }
}

async function refreshStatus() {
  firstUnanswered ??= performance.now();
  const fresh = await fetchJson("api/v1/status").catch(() => null);
  failures = fresh ? 0 : failures + 1;
  // A master that hangs leaves its last figures to be served for a while.
  if (fresh && fresh.seconds !== status?.seconds) {
    const gap = (performance.now() - lastAnswer) / 1000;
    const hasRestarted = status && fresh.seconds - status.seconds < gap - PATIENCE_MILLISECONDS / 1000;
    if (hasRestarted || fresh.seconds < status?.seconds) history = { next: 0, samples: [] };
    [status, lastAnswer, firstUnanswered] = [fresh, performance.now(), null];
    if (!isSelecting()) showFigures(status);
  }
  show();
}

async function refreshHistory() {
  const known = history;
  const fresh = await fetchJson(`api/v1/history?from=${known.next}`, 4 * PATIENCE_MILLISECONDS)
    .catch(() => null);
  if (!fresh || history !== known || !status) return;
  const samples = [...known.samples, ...fresh.samples].slice(-HISTORY_SECONDS / fresh.interval_seconds);
  history = { next: fresh.next, samples };
  if (!isSelecting()) fill(byId("charts"), charts(status.workers, samples, fresh.interval_seconds));
}

// Each question waits for the last one's answer, so that requests never pile up.
function keep(refresh) {
  const next = performance.now() + POLL_MILLISECONDS;
  return refresh().finally(() => setTimeout(keep, next - performance.now(), refresh));
}

takeOrders(refreshStatus);
setInterval(show, 500);
keep(refreshStatus).finally(() => keep(refreshHistory));
