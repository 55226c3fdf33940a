// Where the coins should lie, and setting them to match the wooden board.

import { onChange } from "./follow.js";
import { byId, element } from "./page.js";
import { command } from "./send.js";

const form = byId("coins-form");
let state;
let editing;

byId("match").onclick = () => {
  const seated = state.players.filter((player) => player.status !== "next-game");
  editing = {
    seen: state.revision,
    squares: state.coin_squares.map((square) => counter(square, `On ${square}`, state.board[square] ?? 0)),
    purses: seated.map((player) => counter(player.name, player.name, player.purse)),
    house: state.rules.four === "house" ? [counter("house", "The house", state.house)] : [],
  };
  byId("counters").replaceChildren(...[...editing.squares, ...editing.purses, ...editing.house].map(({ row }) => row));
  byId("coins").showModal();
};

form.onsubmit = () => {
  const { seen, squares, purses, house } = editing;
  command("set-coins", { seen, board: changes(squares), purses: changes(purses), ...changes(house) });
};

function counter(key, label, coins) {
  const range = { type: "number", min: 0, max: Math.max(coins, form.dataset.most), required: "" };
  const input = element("input", { ...range, value: coins, "aria-label": label });
  const step = (sign, words, onclick) =>
    element("button", { type: "button", "aria-label": `${label}: ${words}`, onclick }, sign);
  const row = element(
    "div",
    { class: "counter" },
    element("bdi", {}, label),
    step("−", "one fewer", () => input.stepDown()),
    input,
    step("+", "one more", () => input.stepUp()),
  );
  return { key, coins, input, row };
}

function changes(counters) {
  const changed = counters.filter(({ coins, input }) => input.valueAsNumber !== coins);
  return Object.fromEntries(changed.map(({ key, input }) => [key, input.valueAsNumber]));
}

const showSquares = onChange((squares, board, lit) => {
  byId("squares").replaceChildren(...squares.map((square) => tile(square, board[square] ?? 0, lit.includes(square))));
});

function tile(square, coins, isLit) {
  const coin = coins > 0 && element("img", { src: "/static/art/coin.svg", alt: "coin" });
  const pile = element("span", {}, coin, coins > 1 && `×${coins}`);
  return element("li", { class: isLit ? "lit" : null }, element("b", {}, String(square)), pile);
}

export function showCoins(next) {
  state = next;
  showSquares(state.coin_squares, state.board, state.lit);
}
