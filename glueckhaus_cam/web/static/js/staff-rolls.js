// Entering, confirming, undoing and correcting rolls.

import { fitText } from "./fit.js";
import { onChange } from "./follow.js";
import { pad } from "./pad.js";
import { byId, element, toast } from "./page.js";
import { command, ignoreTaps, send } from "./send.js";
import { die, standing, sum } from "./words.js";

// Undo has come to mean something older, here or through another phone. A tap that comes sooner did not mean that.
const SETTLE_MS = 1000;

const REASONS = {
  uncertain: "The camera is not sure",
  cocked: "A die is cocked or covered",
  missing: "A die is missing",
  extra: "There are too many dice",
  "not-all-thrown": "Only one die was thrown",
  "not-pips": "These dice cannot be read",
  "maybe-pushed": "Thrown, or only pushed?",
  restless: "The picture does not come to rest",
  ignored: "A quick throw was ignored",
};
const GAME_UNDOS = { start: "Undo the new game", end: "Undo the ending" };

let state;
let fix;
let undo = null;
let settling;

const entry = pad(byId("entry"), (faces) =>
  send("/api/rolls", { faces, seen: state.revision }, { what: `The roll of ${faces.join(" and ")}` }),
);
const fixing = pad(byId("fix"), (faces) => {
  byId("fix").close();
  command(fix.name, { ...fix.fields, faces });
});

function askFaces(name, fields) {
  fix = { name, fields };
  fixing.clear();
  byId("fix").showModal();
}

byId("undo").onclick = () => command(undo.name, undo.fields);
byId("correct").onclick = () => askFaces("correct", { roll: state.undo });
byId("confirm").onclick = () => command("confirm", { question: state.question.id });
byId("other-faces").onclick = () => askFaces("confirm", { question: state.question.id });
byId("dismiss").onclick = () => command("dismiss", { question: state.question.id });
byId("question-picture").onload = () => (byId("enlarge").hidden = false);
byId("enlarge").onclick = () => enlarge(byId("enlarge").getAttribute("aria-pressed") !== "true");

addEventListener("resize", () => fitText(byId("cue")));

const enlarge = (large) => byId("enlarge").setAttribute("aria-pressed", large);

const showRevision = onChange(() => {
  if (entry.isBegun()) toast("The game moved on as you tapped. Check the last roll first.");
  entry.clear();
});

/** As on the table's own button: no to a spoken question, or else back by one step. */
function undoMeaning({ question, undo: roll, undo_game: game, revision }) {
  if (question?.faces && question.reason !== "ignored")
    return { name: "dismiss", fields: { question: question.id }, label: `No, not ${sum(question.faces)}` };
  if (game) return { name: "undo-game", fields: { seen: revision }, label: GAME_UNDOS[game] };
  return roll === null ? null : { name: "undo", fields: { roll }, label: "Undo" };
}

const showUndo = onChange((next) => {
  const isNewer = next?.name === "dismiss" || (undo?.name === "undo" && next?.fields.roll > undo.fields.roll);
  const mustSettle = undo !== null && !isNewer;
  undo = next;
  clearTimeout(settling);
  byId("undo").textContent = undo?.label ?? "Undo";
  const enable = (enabled) => {
    byId("undo").disabled = !enabled || undo === null;
    byId("correct").disabled = !enabled || undo?.name !== "undo";
  };
  enable(!mustSettle);
  if (mustSettle) settling = setTimeout(() => enable(true), SETTLE_MS);
});

const showQuestion = onChange((question) => {
  const wasShown = !byId("question").hidden;
  byId("question").hidden = !question;
  if (!question) {
    if (wasShown) ignoreTaps();
    return;
  }
  ignoreTaps(byId("question"));
  const faces = question.faces ?? [];
  const isIgnored = question.reason === "ignored";
  byId("question-title").textContent = REASONS[question.reason] ?? REASONS.uncertain;
  byId("enlarge").hidden = true;
  enlarge(false);
  byId("question-picture").src = `/staff/log/pictures/${question.id}.jpg`;
  byId("confirm").hidden = faces.length === 0;
  byId("confirm").replaceChildren(`${isIgnored ? "Count" : "Yes,"} ${sum(faces)}`, ...faces.map(die));
});

const showRoll = onChange((roll) => {
  const words = roll ? [roll.total, roll.player].filter(Boolean).join(" · ") : "No roll yet";
  byId("last-roll").replaceChildren(...(roll?.faces ?? []).map(die), element("span", {}, words));
});

export function showRolls(next) {
  state = next;
  showUndo(undoMeaning(state));
  showRevision(state.revision);
  showQuestion(state.question);
  showRoll(state.rolls > 0 ? state.roll : null);
  byId("standing").textContent = standing(state);
  byId("cue").textContent = state.words ?? "";
  fitText(byId("cue"));
}
