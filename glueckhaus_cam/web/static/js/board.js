// Lights the board's squares and lays its coins.

import { gettext, ngettext } from "./language.js";
import { byId, svg } from "./page.js";

const COIN = 56; // Across, in the board's units.
const PILE_STEP = 9;
const TALLEST_PILE = { 7: 5 }; // Other squares have room for two; the number tells the rest.
const RIBBONS = { pay: gettext("Put one"), take: gettext("Take"), pig: gettext("Take"), king: gettext("Take") };
const SIGHTS = { fewer: gettext("Missing"), more: gettext("Too many") };

/** `move` is the roll whose coins are to move, if one is on show. `sights` and `done` are what the camera sees. */
export function drawBoard(board, lit, action, move, hasFour, sights, done) {
  for (const square of byId("board").querySelectorAll(".square")) {
    const number = Number(square.dataset.square);
    const moving = move && !done && lit.includes(number) && move.coins > 0;
    square.classList.toggle("unused", number === 4 && !hasFour);
    square.classList.toggle("lit", lit.includes(number));
    square.classList.toggle("pay", action === "pay");
    square.classList.toggle("plain", !(action in RIBBONS) || move?.coins === 0);
    square.classList.toggle("done", done);
    square.classList.toggle("unseen", sights[number] === "unseen");
    square.classList.toggle("differs", sights[number] in SIGHTS);
    const ribbon = SIGHTS[sights[number]] ?? (done ? gettext("Done") : RIBBONS[action]);
    square.querySelector(".ribbon text").textContent = ribbon;
    const coins = moving && action !== "pay" ? [leaving(action === "take" ? move.coins : 1)] : [];
    const lying = pile(board[number] ?? 0, TALLEST_PILE[number] ?? 2);
    if (moving && action === "pay") lying.findLast((part) => part.tagName === "image")?.classList.add("arriving");
    square.querySelector(".coins")?.replaceChildren(...lying, ...coins);
  }
  byId("board").setAttribute("aria-label", describe(board));
}

/** Coins that the game has counted as taken stay on their square, and lift off it again and again. */
const leaving = (coins) => svg("g", { class: "leaving" }, pile(coins, 2));

function pile(coins, tallest) {
  const drawn = Array.from({ length: Math.min(coins, tallest) }, (_, level) => coin(level));
  return coins > 1 ? [...drawn, tally(coins)] : drawn;
}

function coin(level) {
  const corner = { x: -COIN / 2, y: -COIN / 2 - level * PILE_STEP };
  return svg("image", { href: "/static/art/coin.svg", width: COIN, height: COIN, ...corner });
}

function tally(coins) {
  const disc = svg("circle", { r: coins > 99 ? 27 : 21 });
  return svg("g", { class: "count", transform: "translate(18 16)" }, disc, svg("text", { y: 10 }, String(coins)));
}

function describe(board) {
  const piles = Object.entries(board).map(([square, coins]) =>
    ngettext("{count} coin on {square}", "{count} coins on {square}", coins, { square }),
  );
  return piles.length ? gettext("The board: {piles}", { piles: piles.join(", ") }) : gettext("The board: no coins");
}
