// What the camera sees on the wooden board, set against the table's own count.

import { count } from "./words.js";

const WEDDING = 7; // Its coins pile up, so the camera tells only some from none.

/** For each square that is not as counted: "unseen", "fewer" or "more". A square whose move is due is left out. */
export function sights({ wood, board, lit, coin_squares: squares }) {
  const found = {};
  for (const square of wood ? squares.filter((each) => each in wood.seen) : []) {
    const [seen, counted] = [wood.seen[square], board[square] ?? 0];
    const agrees = square === WEDDING ? seen > 0 === counted > 0 : seen === counted;
    if (seen === null) found[square] = "unseen";
    else if (!agrees && (wood.done || !lit.includes(square))) found[square] = seen < counted ? "fewer" : "more";
  }
  return found;
}

export function slipInWords({ squares, player, coins }) {
  const seen = Object.entries(squares).map(([square, each]) => `${count(each.seen, "coin")} on ${square}`);
  const purse = player && coins ? ` ${player}: ${coins > 0 ? "+" : "−"}${count(Math.abs(coins), "coin")}.` : "";
  return `The table followed the wooden board, where it saw ${seen.join(", ")}.${purse}`;
}
