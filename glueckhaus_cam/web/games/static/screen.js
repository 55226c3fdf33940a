// Shows a game: the board and its marks, the two sides, the prompt and the buttons.

import { byId, element } from "/static/js/page.js";
import { drawGame, man } from "./board.js";

const HUFF = "The computer huffed (took) your man: it missed a jump.";

export function say(text, tone = "") {
  byId("prompt").textContent = text;
  byId("prompt").dataset.tone = tone;
}

export const isComputersTurn = (game, view) => !view.over && view.side === game.computer;

/** `hint` holds the points of a suggested move. */
export function show(game, view, hint, onTouch) {
  const waiting = isComputersTurn(game, view);
  const huffed = huffedByComputer(game, view);
  drawGame(byId("board"), view, marksFor(view, hint, waiting, huffed), onTouch);
  byId("sides").replaceChildren(...view.sides.map((side, index) => sideLabel(game, view, side, index)));
  byId("undo").disabled = !view.under_way && game.moves.every((move) => move.side === game.computer);
  byId("hint").disabled = waiting || view.over;
  byId("hint").hidden = view.may_stop;
  byId("stop").hidden = !view.may_stop;
  byId("retry").hidden = true;
  byId("new").classList.toggle("primary", view.over);
  showRules(view.rules);
  if (view.refusal) say(view.refusal, "refusal");
  else if (huffed.length) say(`${HUFF} ${afterHuff(view, waiting)}`, view.over ? "result" : "refusal");
  else if (waiting) say("The computer is thinking…");
  else say(view.prompt, view.over ? "result" : "");
}

/** The point of the man that the computer huffed in its latest turn, until the player goes on. */
function huffedByComputer(game, view) {
  const turn = game.moves.slice(game.moves.map((move) => move.side !== game.computer).lastIndexOf(true) + 1);
  return view.touched.length ? [] : turn.filter(({ name }) => name.startsWith("x")).map(({ name }) => name.slice(1));
}

function afterHuff(view, waiting) {
  if (waiting) return "";
  if (view.over) return view.prompt;
  return view.takeable.length ? "Now huff a crossed man." : "Your turn.";
}

function showRules(rules) {
  if (byId("rules").textContent === rules.join("")) return;
  byId("rules").replaceChildren(...rules.map((rule) => element("li", {}, rule)));
}

function marksFor(view, hint, waiting, huffed) {
  const last = view.under_way ? null : view.last;
  const past = { moved: last?.path ?? [], captured: [...(last?.captured ?? []), ...huffed] };
  if (waiting) return past;
  return { ...past, legal: view.next, takeable: view.takeable, held: view.touched.slice(-1), hint };
}

function sideLabel(game, view, side, index) {
  const onTurn = !view.over && index === view.side;
  const player = index === game.computer ? `computer, ${game.level}` : "you";
  const count = `${side.men.length} in play` + (side.unplaced ? `, ${side.unplaced} to place` : "");
  return element(
    "div",
    { class: onTurn ? "game-side on-turn" : "game-side" },
    man(side),
    element("span", {}, element("b", {}, side.name), game.computer === null ? "" : ` (${player})`),
    element("span", {}, count),
  );
}
