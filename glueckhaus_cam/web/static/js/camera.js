// The live view, and the steps of setup.

import { showCorners, trayCorners } from "./corners.js";
import { follow, onChange, sleep } from "./follow.js";
import { showHealth } from "./health.js";
import { showMarks } from "./marks.js";
import { byId, element, get } from "./page.js";
import { command } from "./send.js";

const POLL_MS = 300;
const FRAME_PATIENCE_MS = 5000;
const MISSED_FRAMES = 10; // Then the last picture is taken down, lest it pass for a live one.
const STATUSES = { waiting: "", active: "now", done: "done", troubled: "see the warning", failed: "failed", skipped: "left out" };

byId("start")?.addEventListener("click", () => command("setup/start"));
byId("cancel").onclick = () => command("setup/cancel");

const answer = (question, choice) => command("setup/answer", { question: question.id, choice, corners: trayCorners() });

const showQuestion = onChange((question) => {
  const button = ({ value, label }) => element("button", { onclick: () => answer(question, value) }, label);
  byId("ask").textContent = question?.text ?? "";
  byId("choices").replaceChildren(...(question?.choices ?? []).map(button));
  showCorners(question?.corners ?? null);
});

function step({ title, status }) {
  return element("li", { class: status }, title, element("small", {}, STATUSES[status]));
}

const showParts = onChange((parts, running) => {
  const button = ([part, label]) => {
    const onclick = () => command("setup/redo", { part }).then((taken) => taken && scrollTo(0, 0));
    return element("button", { onclick, disabled: running ? "" : null }, label);
  };
  const item = ({ title, text, actions }) => {
    const buttons = element("div", { class: "row" }, Object.entries(actions).map(button));
    return element("li", {}, element("p", {}, element("b", {}, `${title}. `), text), buttons);
  };
  byId("parts").replaceChildren(...parts.map(item));
});

const showSetup = onChange((setup) => {
  const { running, question, skippable } = setup;
  byId("steps").replaceChildren(...setup.steps.map(step));
  byId("progress").value = setup.progress;
  byId("progress").hidden = byId("cancel").hidden = !running;
  for (const idle of document.querySelectorAll("#start, #choose")) idle.hidden = running;
  byId("start")?.classList.toggle("primary", !setup.ok);
  byId("onward").hidden = !setup.ok;
  byId("skip").hidden = !skippable || Boolean(question?.choices.some(({ value }) => value === "skip"));
  byId("skip").onclick = () => command("setup/skip", { step: skippable });
  byId("doing").textContent = setup.text === question?.text ? "" : setup.text;
  byId("problems").replaceChildren(...setup.problems.map(({ text }) => element("p", { class: "warning" }, text)));
  showQuestion(question);
  showMarks(setup.marks, question?.taps.map((tap) => () => answer(question, tap)) ?? [], question?.frame_size);
  showParts(setup.parts, running);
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
