// What the display and the staff pages both show, in the same words.

import { svg } from "./page.js";

const SHORT_NAME = 12; // Characters. A longer name goes last, where a small phone may cut it short.
const MOST_NAMED_WINNERS = 3; // The purses mark them all.

export const STATUS = { playing: "", out: "out", "sitting-out": "sits out", "next-game": "next game" };

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function die(face) {
  const attributes = { class: "die", viewBox: "0 0 60 60", role: "img", "aria-label": face };
  return svg("svg", attributes, svg("use", { href: `/static/art/dice.svg#face-${face}` }));
}

export function standing(state) {
  if (state.cue?.kind === "menu") return "The menu is open";
  if (state.over) return result(state.winners);
  if (state.paused) return "Paused";
  if (state.waiting) return "Waiting for another player";
  if (state.turn === null) return "Anyone may throw";
  if (state.child) return `${state.turn} to throw: child ${state.child}`;
  return state.turn.length > SHORT_NAME ? `To throw: ${state.turn}` : `${state.turn} to throw`;
}

function result(winners) {
  if (winners.length === 0) return "The game is over";
  if (winners.length > MOST_NAMED_WINNERS) return `${winners.length} share the win`;
  return `${winners.length === 1 ? "The winner" : "The winners"}: ${winners.join(", ")}`;
}

export function debts(loans) {
  return loans.map((loan) => `${loan.lender} lent ${loan.borrower} ${count(loan.coins, "coin")}.`).join(" ");
}
