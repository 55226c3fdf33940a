// Plays one game. The browser keeps the list of moves; the table's server knows the rules and does the thinking.

import { NoAnswer, byId, post } from "/static/js/page.js";
import { prefersStillness, slide } from "./board.js";
import { chosenGame, offerChoices, onChosen } from "./choices.js";
import { load, save } from "./saved.js";
import { isComputersTurn, say, show } from "./screen.js";

const FIRST_POLL_MS = 60;
const SLOWEST_POLL_MS = 1500; // The longer the queue, the less often each phone asks.
const POLL_GROWTH = 1.4;
const PAUSE_MS = 600; // Before the computer's move, so that a child can tell it from her own.

const page = byId("game");
const { name, touch: touchUrl, think: thinkUrl } = page.dataset;

let game = load(name) ?? chosenGame();
let view = null;
let hint = [];
let work = Promise.resolve();
let unfinished = 0;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const recordOf = ({ options, moves }) => ({ options, moves: moves.map((move) => move.name) });

/** Runs actions one after another, so that quick taps are neither lost nor crossed. */
function inTurn(action) {
  page.setAttribute("aria-busy", ++unfinished > 0);
  work = work
    .then(action)
    .catch(showTrouble)
    .finally(() => page.setAttribute("aria-busy", --unfinished > 0));
}

function showTrouble(error) {
  say(error.message, "refusal");
  byId("retry").hidden = false;
}

/** Makes `next` the game, once the server has accepted it. */
async function advance(next) {
  const answer = await post(touchUrl, { ...recordOf(next), touched: next.touched });
  const moves = answer.played ? [...next.moves, { name: answer.played, side: view.side }] : next.moves;
  if (moves !== game.moves) hint = [];
  game = { ...next, moves, touched: answer.touched };
  view = answer;
  save(name, game);
  show(game, view, hint, onTouch);
  if (isComputersTurn(game, view)) playForComputer();
}

function onTouch(point) {
  inTurn(async () => {
    if (isComputersTurn(game, view)) return;
    const held = game.touched.at(-1);
    await advance({ ...game, touched: [...game.touched, point] });
    const reached = view.played ? view.last.path.at(-1) : view.under_way && view.touched.at(-1);
    if (held && reached === point && held !== point) slide(byId("board"), view, [held, point]);
  });
}

/** Asks for a move and hands it to `use`, unless the game has changed by then. Undo works meanwhile. */
async function think(level, pauseMs, use) {
  const asked = game;
  const question = { ...recordOf(asked), level, seed: Math.floor(Math.random() * 2 ** 32) };
  const pause = sleep(pauseMs);
  try {
    for (let wait = FIRST_POLL_MS; game === asked; wait = Math.min(wait * POLL_GROWTH, SLOWEST_POLL_MS)) {
      const { move } = await post(thinkUrl, question);
      await (move ? pause : sleep(wait));
      if (move) return inTurn(() => game === asked && use(move));
    }
  } catch (error) {
    if (game === asked) showTrouble(error);
  }
}

function playForComputer() {
  think(game.level, prefersStillness() ? 0 : PAUSE_MS, async (move) => {
    await advance({ ...game, moves: [...game.moves, { name: move, side: game.computer }] });
    slide(byId("board"), view, view.last.path);
  });
}

/** A hint is for the whole turn, so a move that is under way is taken back first. */
async function askForHint() {
  await advance({ ...game, touched: [] });
  if (view.over || isComputersTurn(game, view)) return;
  byId("hint").disabled = true;
  say("Looking for a good move…");
  think("hard", 0, (move) => {
    hint = move.match(/[a-g]\d/g);
    show(game, view, hint, onTouch);
    say(hint.length > 1 ? "Hint: touch the numbered points in order." : "Hint: touch the point marked 1.");
  });
}

/** Takes back the move under way, or else a person's last move and the computer's reply to it. */
function undo() {
  const lastOwn = game.moves.map((move) => move.side !== game.computer).lastIndexOf(true);
  const moves = view.under_way || lastOwn < 0 ? game.moves : game.moves.slice(0, lastOwn);
  return advance({ ...game, moves, touched: [] });
}

/** Touching the man again ends its chain of jumps. */
function stopJumping() {
  if (view.may_stop) return advance({ ...game, touched: [...game.touched, game.touched.at(-1)] });
}

async function resume() {
  try {
    await advance(game);
  } catch (error) {
    if (error instanceof NoAnswer || view) throw error;
    await advance(chosenGame());
    say("The saved game could not be read, so this is a new one.", "refusal");
  }
}

byId("undo").addEventListener("click", () => inTurn(undo));
byId("hint").addEventListener("click", () => inTurn(askForHint));
byId("stop").addEventListener("click", () => inTurn(stopJumping));
byId("retry").addEventListener("click", () => inTurn(resume));
byId("new").addEventListener("click", () => offerChoices(game));
onChosen((chosen) => inTurn(() => advance(chosen)));
inTurn(resume);
