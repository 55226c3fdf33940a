// Shows the card that is in the laptop, and prepares it.

import { sleep } from "./follow.js";
import { followJob } from "./job.js";
import { byId, get, post } from "./page.js";

const API = "/staff/api/sd-card";
const LOOK_MS = 2000;

let busy = false;

function setText(id, text) {
  if (byId(id).textContent !== (text ?? "")) byId(id).textContent = text ?? "";
}

function showProblem(text) {
  setText("card-problem", text);
  byId("card-problem").hidden = !text;
}

async function look() {
  const card = await get(API).catch((error) => ({ text: error.message }));
  if (busy) return;
  setText("card-text", card.text);
  byId("card-text").classList.toggle("warning", Boolean(card.trouble));
  setText("card-drive", card.drive);
  setText("card-log-text", card.log);
  byId("card-log").hidden = !card.log;
  setText("prepare", card.upgrade ? "Prepare this card for an upgrade" : "Prepare this card");
  byId("prepare").disabled = !card.drive;
  byId("prepare").classList.toggle("primary", card.state !== "prepared");
  byId("card-print").firstElementChild.classList.toggle("primary", card.state === "prepared");
  if (!card.drive) return; // The card is on its way to the Pi, and its owner may still want to print.
  byId("card-kept").hidden = !card.upgrade;
  // An installed card may have come from another computer, whose PIN and password it has.
  byId("card-print").hidden = card.upgrade || card.state === "new";
}

async function prepare(start) {
  busy = byId("prepare").disabled = true;
  showProblem(null);
  try {
    if (start) await post(API);
    showProblem((await followJob(`${API}/job`)).warning);
  } catch (error) {
    showProblem(error.message);
  }
  busy = false;
  await look();
}

byId("prepare").addEventListener("click", () => prepare(true));
if ("running" in byId("sd-card").dataset) await prepare(false);
for (;;) {
  if (!document.hidden) await look();
  await sleep(LOOK_MS);
}
