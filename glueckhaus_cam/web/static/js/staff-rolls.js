// Entering, confirming, undoing and correcting rolls.

import { onChange } from "./follow.js";
import { pad } from "./pad.js";
import { byId, element, toast } from "./page.js";
import { command, send } from "./send.js";
import { die, standing, sum } from "./words.js";

// After an undo, here or on another phone, the button means an older roll. A tap that comes sooner did not mean that one.
const SETTLE_MS = 1000;

const REASONS = {
  uncertain: "The camera is not sure",
  cocked: "A die is cocked or covered",
  missing: "A die is missing",
  extra: "There are too many dice",
  "not-all-thrown": "Only one die was thrown",
  ignored: "A quick throw was ignored",
};

let state;
let fix;
let undoable = null;
let settling;

const entry = pad(byId("entry"), (faces) => send("/api/rolls", { faces, seen: state.revision }));
const fixing = pad(byId("fix"), (faces) => {
  byId("fix").close();
  command(fix.name, { ...fix.fields, faces });
});

function askFaces(name, fields) {
  fix = { name, fields };
  fixing.clear();
  byId("fix").showModal();
}

byId("undo").onclick = () => command("undo", { roll: state.undo });
byId("correct").onclick = () => askFaces("correct", { roll: state.undo });
byId("confirm").onclick = () => command("confirm", { question: state.question.id });
byId("other-faces").onclick = () => askFaces("confirm", { question: state.question.id });
byId("dismiss").onclick = () => command("dismiss", { question: state.question.id });
byId("question-picture").onload = (event) => (event.target.hidden = false);

const showRevision = onChange(() => {
  if (entry.isBegun()) toast("The game moved on as you tapped. Check the last roll first.");
  entry.clear();
});

const showUndo = onChange((roll) => {
  const isOlder = roll < undoable;
  undoable = roll;
  clearTimeout(settling);
  const enable = (enabled) => (byId("undo").disabled = byId("correct").disabled = !enabled);
  enable(roll !== null && !isOlder);
  if (roll !== null && isOlder) settling = setTimeout(() => enable(true), SETTLE_MS);
});

const showQuestion = onChange((question) => {
  byId("question").hidden = !question;
  if (!question) return;
  const faces = question.faces ?? [];
  byId("question-title").textContent = REASONS[question.reason];
  byId("question-picture").hidden = true;
  byId("question-picture").src = `/staff/log/pictures/${question.id}.jpg`;
  byId("confirm").hidden = faces.length === 0;
  byId("confirm").replaceChildren(`Yes, ${sum(faces)}`, ...faces.map(die));
});

const showRoll = onChange((roll) => {
  const words = roll ? [roll.total, roll.player].filter(Boolean).join(" · ") : "No roll yet";
  byId("last-roll").replaceChildren(...(roll?.faces ?? []).map(die), element("span", {}, words));
});

export function showRolls(next) {
  state = next;
  showUndo(state.undo);
  showRevision(state.revision);
  showQuestion(state.question);
  showRoll(state.roll);
  byId("standing").textContent = standing(state);
  byId("cue").textContent = state.cue?.text ?? "";
}
