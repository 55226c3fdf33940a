// The live view, and the steps of setup.

import { showCorners, trayCorners } from "./corners.js";
import { follow, onChange, sleep } from "./follow.js";
import { showHealth } from "./health.js";
import { byId, element, get } from "./page.js";
import { command } from "./send.js";

const POLL_MS = 300;
const FRAME_PATIENCE_MS = 5000;
const MISSED_FRAMES = 10; // Then the last picture is taken down, lest it pass for a live one.
const MARKS = { done: "done", active: "now", waiting: "" };

byId("start").onclick = () => command("setup/start");
byId("cancel").onclick = () => command("setup/cancel");

const showQuestion = onChange((question) => {
  byId("ask").textContent = question?.text ?? "";
  byId("choices").replaceChildren(...(question?.choices ?? []).map((choice) => choiceButton(question.id, choice)));
  showCorners(question?.corners ?? null);
});

function choiceButton(question, { value, label }) {
  const onclick = () => command("setup/answer", { question, choice: value, corners: trayCorners() });
  return element("button", { onclick }, label);
}

function step({ title, status }) {
  const mark = element("span", { class: "visually-hidden" }, ` ${MARKS[status]}`);
  return element("li", { class: status }, title, mark);
}

const showSetup = onChange((setup) => {
  byId("steps").replaceChildren(...setup.steps.map(step));
  byId("progress").value = setup.progress;
  byId("progress").hidden = byId("cancel").hidden = !setup.running;
  byId("start").hidden = setup.running;
  byId("doing").textContent = setup.text === setup.question?.text ? "" : setup.text;
  byId("problems").replaceChildren(...setup.problems.map(({ text }) => element("p", { class: "warning" }, text)));
  showQuestion(setup.question);
});

async function fetchFrame() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), FRAME_PATIENCE_MS);
  const response = await fetch("/staff/live.jpg", { signal: patience.signal });
  return response.status === 200 ? response.blob() : null;
}

let missed = MISSED_FRAMES;

function showFrame(frame) {
  const picture = byId("live");
  missed = frame ? 0 : missed + 1;
  if (frame) {
    const old = picture.src;
    picture.onload = () => URL.revokeObjectURL(old);
    picture.src = URL.createObjectURL(frame);
  }
  picture.hidden = missed >= MISSED_FRAMES;
  byId("no-picture").hidden = !picture.hidden;
}

/** A hidden tab asks for nothing: the camera draws the live view only while someone looks. */
async function poll(ask, show) {
  for (;;) {
    if (!document.hidden) show(await ask().catch(() => null));
    await sleep(POLL_MS);
  }
}

poll(fetchFrame, showFrame);
poll(
  () => get("/staff/api/setup"),
  (setup) => setup && showSetup(setup),
);
follow("/staff/api/state", (state) => showHealth(state.health, state.simulated));
