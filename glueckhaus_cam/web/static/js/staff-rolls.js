// Entering, confirming, undoing and correcting rolls.

import { fitText } from "./fit.js";
import { onChange } from "./follow.js";
import { gameForm } from "./game-form.js";
import { pad } from "./pad.js";
import { byId, element, toast } from "./page.js";
import { seenState } from "./seen.js";
import { command, ignoreTaps, send } from "./send.js";
import { die, standing, sum } from "./words.js";

const REASONS = {
  uncertain: "The camera is not sure",
  cocked: "A die is cocked or covered",
  missing: "A die is missing",
  extra: "There are too many dice",
  "not-all-thrown": "Only one die was thrown",
  "not-pips": "These dice cannot be read",
  "maybe-pushed": "Thrown, or only pushed?",
  laid: "The dice were laid, not thrown",
  unseen: "The throw was hidden",
  restless: "The picture does not come to rest",
  ignored: "A quick throw was ignored",
};
const STEPS = {
  start: "the new game",
  end: "the ending",
  rules: "the change of rules",
  join: "the new player",
  leave: "the removal",
  reseat: "the new seating",
  turn: "the change of turn",
  loan: "the loan",
  gift: "the gift",
  "set-board": "the change of coins",
  slip: "the camera's count",
  "slip-undone": "“Undo that”",
};

const fixForm = gameForm(byId("fix"));
let state;
let sendFaces;

const entry = pad(byId("entry"), (faces) =>
  send("/api/rolls", { faces }, { what: `The roll of ${faces.join(" and ")}` }),
);
const fixing = pad(byId("fix"), (faces) => sendFaces(faces));

/** `throwers` are offered only for a roll that has been counted. */
function askFaces(send, throwers = []) {
  sendFaces = send;
  fixing.clear();
  byId("thrower").replaceChildren(...throwers.map((name) => new Option(name, name, false, name === state.roll.player)));
  byId("who-threw").hidden = throwers.length === 0;
  fixForm.open();
}

byId("correct").onclick = () => {
  const { player, faces: asRead } = state.roll;
  const correct = (faces) => fixForm.send("correct", { faces, thrower: byId("thrower").value || null });
  askFaces(correct, player ? state.players.map(({ name }) => name) : []);
  byId("same-faces").onclick = () => correct(asRead);
};
byId("other-faces").onclick = () => {
  const question = state.question.id;
  askFaces((faces) => fixForm.send("confirm", { question, faces }));
};
byId("undo").onclick = () => {
  const { question } = seenState();
  command(question?.text ? "dismiss" : "undo", { question: question?.id });
};
byId("confirm").onclick = () => answer("confirm");
byId("dismiss").onclick = () => answer("dismiss");
byId("question-picture").onload = () => (byId("enlarge").hidden = false);
byId("enlarge").onclick = () => enlarge(byId("enlarge").getAttribute("aria-pressed") !== "true");

addEventListener("resize", () => fitText(byId("cue")));

const enlarge = (large) => byId("enlarge").setAttribute("aria-pressed", large);

const showRevision = onChange(() => {
  if (entry.isBegun()) toast("The game moved on as you tapped. Check the last roll first.");
  entry.clear();
});

const answer = (name) => command(name, { question: state.question.id });

/** As on the table's own button: no to a question, or else back by one step. */
function undoLabel({ question, undo, roll }) {
  if (question?.text) return `No, not ${sum(question.faces)}`;
  return undo && `Undo ${undo === "roll" ? `the ${roll.total}` : STEPS[undo]}`;
}

const showQuestion = onChange((question) => {
  const wasShown = !byId("question").hidden;
  byId("question").hidden = !question;
  if (!question) {
    if (wasShown) ignoreTaps();
    return;
  }
  ignoreTaps(byId("question"));
  const faces = question.faces ?? [];
  byId("question-title").textContent = REASONS[question.reason] ?? REASONS.uncertain;
  byId("enlarge").hidden = true;
  enlarge(false);
  byId("question-picture").src = `/staff/log/pictures/${question.id}.jpg`;
  byId("confirm").hidden = faces.length === 0;
  byId("confirm").replaceChildren(`${question.text ? "Yes," : "Count"} ${sum(faces)}`, ...faces.map(die));
});

const showRoll = onChange((roll) => {
  const words = roll ? [roll.total, roll.player].filter(Boolean).join(" · ") : "No roll yet";
  byId("last-roll").replaceChildren(...(roll?.faces ?? []).map(die), element("span", {}, words));
});

export function showRolls(next) {
  state = next;
  byId("undo").textContent = undoLabel(state) ?? "Undo";
  byId("undo").disabled = !undoLabel(state);
  byId("correct").disabled = state.undo !== "roll";
  showRevision(state.revision);
  showQuestion(state.question);
  showRoll(state.rolls > 0 ? state.roll : null);
  byId("standing").textContent = standing(state);
  byId("cue").textContent = state.words ?? "";
  fitText(byId("cue"));
}
