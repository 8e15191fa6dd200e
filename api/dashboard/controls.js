// Sends the user's orders. One button pauses and resumes, so that it keeps the focus.
import { byId } from "./elements.js";

const PATIENCE_MILLISECONDS = 30000;
const DOUBLE_CLICK_MILLISECONDS = 800;

let isPaused = false;

const complain = (text) => { byId("refusal").textContent = text; };

export function showControls(status) {
  if (isPaused !== (status.state === "paused")) complain("");
  isPaused = status.state === "paused";
  byId("controls").hidden = !status.controllable;
  const label = isPaused ? "Resume" : "Pause";
  if (byId("order").textContent !== label) byId("order").textContent = label;
}

// Returns why it was not carried out, or nothing.
async function send(control, token) {
  try {
    const response = await fetch(`api/v1/${control}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
    });
    return response.status === 401 ? "That token is wrong." : (await response.json()).error;
  } catch {
    return "The order did not get through. Check the token and the connection.";
  }
}

export function takeOrders(refresh) {
  byId("token").addEventListener("input", () => complain(""));
  byId("controls").addEventListener("submit", async (event) => {
    event.preventDefault();
    const [button, token] = [byId("order"), byId("token").value.trim()];
    if (button.getAttribute("aria-disabled") === "true") return;
    if (token === "") {
      complain("Type the API token first.");
      return byId("token").focus();
    }
    button.setAttribute("aria-disabled", "true");
    const refusal = await send(isPaused ? "resume" : "pause", token);
    complain(refusal ?? "");
    if (!refusal) await refresh();
    setTimeout(() => button.setAttribute("aria-disabled", "false"), refusal ? 0 : DOUBLE_CLICK_MILLISECONDS);
  });
}

export const forgetRefusal = () => complain("");
