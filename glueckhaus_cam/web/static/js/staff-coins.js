// Where the coins should lie, and setting them to match the wooden board.

import { onChange } from "./follow.js";
import { gameForm } from "./game-form.js";
import { byId, element } from "./page.js";
import { command } from "./send.js";
import { sights, slipInWords } from "./wood.js";
import { count, sum } from "./words.js";

const form = byId("coins-form");
const coinsForm = gameForm(byId("coins"));
let state;
let counters = new Map();

byId("match").onclick = () => {
  counters = new Map();
  followCoins();
  coinsForm.open();
};

/** Only what was edited is sent, so a roll made meanwhile keeps its effect on the rest. */
form.onsubmit = (event) => {
  event.preventDefault();
  const edited = (group) => {
    const ofGroup = [...counters.values()].filter((each) => each.group === group && each.isEdited());
    return Object.fromEntries(ofGroup.map(({ key, input }) => [key, input.valueAsNumber]));
  };
  const coins = { board: edited("board"), purses: edited("purses"), ...edited("house") };
  coinsForm.send("set-coins", coins);
};

form.oninput = form.onclick = showTotal;

/** In walk-up play the visitors' coins are not counted, so no total has to stay the same. */
function showTotal() {
  const all = [...counters.values()];
  const [total, counted] = [sum(all.map(({ input }) => input.valueAsNumber || 0)), sum(all.map((each) => each.counted()))];
  const differs = total !== counted && !state.walk_up;
  const change = `${count(Math.abs(total - counted), "coin")} would be ${total > counted ? "made" : "lost"}`;
  byId("total").textContent = `In all: ${count(total, "coin")}.${differs ? ` The game has ${counted}, so ${change}.` : ""}`;
  byId("total").classList.toggle("differs", differs);
}

/** The form follows the game while it is open, but never changes what was typed. */
function followCoins() {
  const seated = state.players.filter((player) => player.status !== "next-game");
  const places = [
    ...state.coin_squares.map((square) => ["board", square, `On ${square}`, state.board[square] ?? 0]),
    ...seated.map(({ name, purse }) => ["purses", name, name, purse]),
    ...(state.rules.four === "house" ? [["house", "house", "The house", state.house]] : []),
  ];
  const old = counters;
  counters = new Map();
  for (const [group, key, label, coins] of places) {
    const id = `${group} ${key}`;
    counters.set(id, old.get(id) ?? counter(group, key, label, coins));
    counters.get(id).follow(coins);
  }
  if (String([...old.keys()]) !== String([...counters.keys()]))
    byId("counters").replaceChildren(...[...counters.values()].map(({ row }) => row));
  showTotal();
}

function counter(group, key, label, coins) {
  const range = { type: "number", min: 0, max: Math.max(coins, form.dataset.most), required: "" };
  const input = element("input", { ...range, value: coins, "aria-label": label });
  const clash = element("small", { class: "warning", hidden: "" });
  const step = (sign, words, onclick) =>
    element("button", { type: "button", "aria-label": `${label}: ${words}`, onclick }, sign);
  const fewer = step("−", "one fewer", () => input.stepDown());
  const more = step("+", "one more", () => input.stepUp());
  const row = element(
    "div",
    { class: "counter" },
    element("bdi", {}, label),
    element("span", {}, fewer, input, more),
    clash,
  );
  const isEdited = () => input.valueAsNumber !== coins;

  function follow(now) {
    if (now === coins) return;
    clash.hidden = !isEdited();
    clash.textContent = `The game has just changed this from ${coins} to ${now}. Count again.`;
    if (!isEdited()) input.value = now;
    coins = now;
  }
  return { group, key, input, row, isEdited, follow, counted: () => coins };
}

const showSquares = onChange((squares, board, lit, seen) => {
  const tiles = squares.map((square) => tile(square, board[square] ?? 0, lit.includes(square), seen[square]));
  byId("squares").replaceChildren(...tiles);
});

const showSlip = onChange((slip) => {
  byId("slip").hidden = !slip;
  byId("slip-words").textContent = slip ? slipInWords(slip) : "";
  byId("undo-slip").onclick = () => command("undo-slip");
});

/** What the camera sees, in a word under each square. */
function sightings({ wood, lit, coin_squares: squares }, found) {
  const words = (square) => {
    if (found[square] === "unseen") return { text: "hidden" };
    if (found[square]) return { text: `sees ${wood.seen[square]}`, differs: true };
    return { text: lit.includes(square) && !wood.done ? "" : "✓" };
  };
  return wood ? Object.fromEntries(squares.filter((each) => each in wood.seen).map((each) => [each, words(each)])) : {};
}

function tile(square, coins, isLit, seen) {
  const coin = coins > 0 && element("img", { src: "/static/art/coin.svg", alt: "coin" });
  const pile = element("span", {}, coin, coins > 1 && `×${coins}`);
  const sight = seen && element("small", { class: seen.differs ? "differs" : null }, seen.text);
  return element("li", { class: isLit ? "lit" : null }, element("b", {}, String(square)), pile, sight);
}

export function showCoins(next) {
  state = next;
  showSquares(state.coin_squares, state.board, state.lit, sightings(state, sights(state)));
  showSlip(state.wood?.slip ?? null);
  byId("watched").hidden = !state.wood;
  if (counters.size > 0) followCoins();
}
