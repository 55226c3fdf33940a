// What the display and the staff pages both show, in the same words.

import { gettext, ngettext } from "./language.js";
import { svg } from "./page.js";

const SHORT_NAME = 12; // Characters. A longer name goes last, where a small phone may cut it short.
const MOST_NAMED_WINNERS = 3; // The purses mark them all.

export const STATUS = {
  playing: "",
  out: gettext("out"),
  "sitting-out": gettext("sits out"),
  "next-game": gettext("next game"),
};

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function die(face) {
  const attributes = { class: "die", viewBox: "0 0 60 60", role: "img", "aria-label": face };
  return svg("svg", attributes, svg("use", { href: `/static/art/dice.svg#face-${face}` }));
}

export function standing(state) {
  if (state.cue?.kind === "menu") return gettext("The menu is open");
  if (state.over) return result(state.winners);
  if (state.paused) return gettext("Paused");
  if (state.waiting) return gettext("Waiting for another player");
  if (state.turn === null) return gettext("Anyone may throw");
  const { turn: name, child } = state;
  if (child) return gettext("{name} to throw: child {child}", { name, child });
  return name.length > SHORT_NAME ? gettext("To throw: {name}", { name }) : gettext("{name} to throw", { name });
}

function result(winners) {
  if (winners.length === 0) return gettext("The game is over");
  if (winners.length > MOST_NAMED_WINNERS) return gettext("{count} share the win", { count: winners.length });
  return ngettext("The winner: {names}", "The winners: {names}", winners.length, { names: winners.join(", ") });
}

export function debts(loans) {
  const inWords = (loan) =>
    ngettext("{lender} lent {borrower} {count} coin.", "{lender} lent {borrower} {count} coins.", loan.coins, loan);
  return loans.map(inWords).join(" ");
}
