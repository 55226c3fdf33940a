// The table display. Everything is drawn from the latest state, never from a trail of changes.

import { drawBoard } from "./board.js";
import { follow, onChange } from "./follow.js";
import { drawOdds } from "./odds.js";
import { byId, element } from "./page.js";
import { speak } from "./speech.js";
import { STATUS, debts, die, standing, sum } from "./words.js";

const CUE_CHARACTERS = { middling: 60, long: 150 }; // A longer cue is set smaller.
const PICTURES = { 2: "pig", 7: "wedding", 12: "king" };

const showBoard = onChange(drawBoard);
const showOdds = onChange(drawOdds);

const showWords = onChange((title, cue, over) => {
  byId("standing").textContent = title;
  byId("cue").replaceChildren(...sentences(cue).flatMap((sentence) => [element("span", {}, sentence), " "]));
  for (const [size, least] of Object.entries(CUE_CHARACTERS)) byId("cue").classList.toggle(size, cue.length > least);
  document.querySelector(".now").classList.toggle("won", over);
});

const showDice = onChange((dice) => {
  byId("dice").hidden = !dice;
  if (!dice) return;
  byId("dice").replaceChildren(...dice.faces.map(die), element("span", { class: "total" }, dice.total));
  if (dice.total in PICTURES)
    byId("dice").append(element("img", { src: `/static/art/${PICTURES[dice.total]}.svg`, alt: "" }));
});

const showPurses = onChange((players, turn, winners, house) => {
  const purses = players.map((player) => purse(player.name, player.purse, ...role(player, turn, winners)));
  if (house !== null) purses.push(purse("The house", house, "idle", ""));
  byId("purses").replaceChildren(...purses);
  byId("players").hidden = players.length === 0;
});

const showRules = onChange((rules) => {
  byId("rules").replaceChildren(...rules.map((rule) => element("li", {}, rule)));
});

/** Lines then break between sentences where they can. */
function sentences(text) {
  return text.replace(/([.!?]) /g, "$1\n").split("\n");
}

function role(player, turn, winners) {
  if (winners.includes(player.name)) return ["winner", "winner"];
  if (player.status !== "playing") return ["idle", STATUS[player.status]];
  return player.name === turn ? ["turn", "to throw"] : ["", ""];
}

function purse(name, coins, kind, remark) {
  return element(
    "li",
    { class: `purse ${kind}` },
    element("span", { class: "who" }, element("bdi", {}, name), element("small", {}, remark)),
    element(
      "span",
      { class: "sum" },
      String(coins ?? ""),
      element("img", { src: "/static/art/coin.svg", alt: "coins" }),
    ),
  );
}

/** The dice that the table asks about, or else those of the last roll. */
function diceAsRead({ question, roll }) {
  if (question) return question.faces && { id: question.id, faces: question.faces, total: `${sum(question.faces)}?` };
  return roll && { id: roll.id, faces: roll.faces, total: String(roll.total) };
}

/** Above a ruling stands the name of whoever must move the coin, not of whoever throws next. */
function heading(state) {
  const isRuling = state.roll?.player && state.cue?.kind === state.roll.action;
  return isRuling && !state.over && !state.paused ? `${state.roll.player} threw` : standing(state);
}

function notes(state) {
  const failing = Object.keys(state.health).filter((part) => state.health[part]);
  const trouble = failing.length > 0 && `Please tell the staff: ${failing.join(", ")}.`;
  return [trouble, state.simulated && "Lights, buttons and speaker are simulated."].filter(Boolean).join(" ");
}

follow("/api/state", (state) => {
  const house = state.rules.four === "house" ? state.house : null;
  showBoard(state.board, state.lit, state.action, state.coin_squares.includes(4));
  showDice(diceAsRead(state));
  showWords(heading(state), state.cue?.text ?? "Throw both dice.", state.over);
  showPurses(state.players, state.over ? null : state.turn, state.winners, house);
  showRules(state.summary);
  showOdds(state.today);
  byId("loans").textContent = debts(state.loans);
  byId("notes").textContent = notes(state);
  speak(state.speech);
});
