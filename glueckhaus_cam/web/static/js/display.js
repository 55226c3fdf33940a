// The table display. Everything is drawn from the latest state, never from a trail of changes.

import { drawBoard } from "./board.js";
import { fitText } from "./fit.js";
import { follow, onChange } from "./follow.js";
import { showClock } from "./game-clock.js";
import { followWording, gettext } from "./language.js";
import { drawChart, drawOdds } from "./odds.js";
import { byId, element } from "./page.js";
import { speak } from "./speech.js";
import { sights } from "./wood.js";
import { STATUS, debts, die, standing, sum } from "./words.js";

const LONG_CUE_CHARACTERS = 100; // A longer cue runs on, in smaller type.
const ONE_LINE_CHARACTERS = 16; // A purse is made wide enough for a name this long; a longer one wraps.
const PICTURES = { 2: "pig", 7: "wedding", 12: "king" };

const showBoard = onChange(drawBoard);
const showOdds = onChange(drawOdds);

const showChart = onChange(drawChart);
const openChart = onChange((shown) => (shown ? byId("chart").showModal() : byId("chart").close()));

byId("open-chart").onclick = () => byId("chart").showModal();
byId("close-chart").onclick = () => byId("chart").close();

const showWords = onChange((title, cue, over) => {
  byId("standing").textContent = title;
  byId("cue").replaceChildren(...sentences(cue).flatMap((sentence) => [element("span", {}, sentence), " "]));
  byId("cue").classList.toggle("long", cue.length > LONG_CUE_CHARACTERS);
  byId("now").classList.toggle("won", over);
});

const showDice = onChange((dice) => {
  byId("dice").hidden = !dice;
  if (!dice) return;
  byId("dice").replaceChildren(...dice.faces.map(die), element("span", { class: "total" }, dice.total));
  if (dice.total in PICTURES)
    byId("dice").append(element("img", { src: `/static/art/${PICTURES[dice.total]}.svg`, alt: "" }));
});

const showPurses = onChange((players, turn, winners, house, over, child) => {
  const inOrder = over ? [...players].sort((one, other) => other.purse - one.purse) : players;
  const purses = inOrder.map((player) => purse(player.name, player.purse, ...role(player, turn, winners, child)));
  const longest = Math.max(0, ...players.map(({ name }) => name.length));
  byId("purses").style.setProperty("--letters", Math.min(longest, ONE_LINE_CHARACTERS));
  if (house !== null) purses.push(purse(gettext("The house"), house, "idle", ""));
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

function role(player, turn, winners, child) {
  if (winners.includes(player.name)) return ["winner", gettext("winner")];
  if (player.status !== "playing") return ["idle", STATUS[player.status]];
  return player.name === turn ? ["turn", child ? gettext("child {child} to throw", { child }) : gettext("to throw")] : ["", ""];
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
      element("img", { src: "/static/art/coin.svg", alt: gettext("coins") }),
    ),
  );
}

/** The dice that the table asks about, or else those of this game's last roll. */
function diceAsRead({ question, roll, rolls, cue }) {
  if (cue?.kind === "menu") return null;
  if (question?.text) return { id: question.id, faces: question.faces, total: `${sum(question.faces)}?` };
  if (question && cue?.kind === "ask") return null;
  return rolls > 0 && roll && { id: roll.id, faces: roll.faces, total: String(roll.total) };
}

/** Above a ruling stands the name of whoever must move the coin, not of whoever throws next. */
function heading(state) {
  const isRuling = state.roll?.player && state.cue?.kind === state.roll.action;
  if (state.question?.text && !state.paused && state.cue?.kind !== "menu") return gettext("A question");
  if (isRuling && !state.over && !state.paused) return gettext("{name} threw", { name: state.roll.player });
  return standing(state);
}

/** The last roll, for as long as its squares are the ones that are lit. */
function moveOnShow({ roll, rolls, lit, action }) {
  const isLit = rolls > 0 && roll?.action === action && String(roll.lit) === String(lit);
  return isLit ? { id: roll.id, coins: roll.coins } : null;
}

function notes(state) {
  const trouble = state.needs_staff && gettext("Please tell the staff: the table needs a look.");
  return [trouble, state.simulated && gettext("Lights, buttons and speaker are simulated.")].filter(Boolean).join(" ");
}

function showSignal({ ready, over, question, paused, camera_down: cameraDown }) {
  const whyWait = question?.text && !paused ? gettext("Wait for the answer") : gettext("Wait");
  byId("signal").hidden = over;
  byId("signal").textContent = ready ? (cameraDown ? gettext("Throw, and call out!") : gettext("Throw!")) : whyWait;
  byId("signal").classList.toggle("ready", ready);
}

const fit = () => fitText(byId("players"), byId("how"), byId("now"));
addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);

follow("/api/state", (state) => {
  followWording(state.wording);
  const house = state.rules.four === "house" ? state.house : null;
  const hasFour = state.coin_squares.includes(4);
  showBoard(state.board, state.lit, state.action, moveOnShow(state), hasFour, sights(state), !!state.wood?.done);
  showDice(diceAsRead(state));
  showWords(heading(state), state.words ?? gettext("Throw both dice."), state.over);
  showPurses(state.players, state.over ? null : state.turn, state.winners, house, state.over, state.child);
  showRules(state.summary);
  showOdds(state.today);
  showChart(state.rules.children ? state.totals : null);
  openChart(state.chart);
  byId("loans").textContent = debts(state.loans);
  byId("notes").textContent = notes(state);
  showSignal(state);
  showClock(state);
  fit();
  speak(state.speech);
});
