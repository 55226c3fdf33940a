// Plays one game. The browser keeps the list of moves; the table's server knows the rules and does the thinking.

import { byId, post } from "/static/js/page.js";
import { prefersStillness, slide } from "./board.js";
import { chosenGame, offerChoices, onChosen } from "./choices.js";
import { changedInAnotherTab, load, save } from "./saved.js";
import { isComputersTurn, say, show } from "./screen.js";
import { ignoreDoubleTaps } from "./taps.js";

const FIRST_POLL_MS = 60;
const SLOWEST_POLL_MS = 1500; // The longer the queue, the less often each phone asks.
const POLL_GROWTH = 1.4;
const PAUSE_MS = 600; // Before the computer's move, so that a child can tell it from her own.
const IMPOSSIBLE_GAME = 400; // The status with which the server refuses a list of moves.

const page = byId("game");
const { name, touch: touchUrl, think: thinkUrl } = page.dataset;

let game = chosenGame();
let view = null;
let shown = false; // Whether `view` is of `game`. It is not while a loaded game waits for the server.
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

/** Another tab has played on, so what this tab was about to do no longer fits the game. */
class Outdated extends Error {}

async function showTrouble(error) {
  if (error instanceof Outdated) {
    await resume().then(() => say("This game went on in another tab. Here it is.", "refusal"), showTrouble);
    return;
  }
  say(error.message, "refusal");
  byId("retry").hidden = false;
}

/** An action on the board as it is drawn. */
function onBoard(action) {
  inTurn(() => (shown ? action() : resume()));
}

/** Makes `next` the game, once the server has accepted it. */
async function advance(next) {
  const answer = await post(touchUrl, { ...recordOf(next), touched: next.touched });
  if (changedInAnotherTab(name)) throw new Outdated();
  const moves = answer.played ? [...next.moves, { name: answer.played, side: view.side }] : next.moves;
  if (moves !== game.moves) hint = [];
  game = { ...next, moves, touched: answer.touched };
  [view, shown] = [answer, true];
  save(name, game);
  show(game, view, hint, onTouch);
  if (isComputersTurn(game, view)) playForComputer();
}

function onTouch(point) {
  onBoard(async () => {
    const held = game.touched.at(-1);
    if (isComputersTurn(game, view) || (view.may_stop && point === held)) return; // Only "Stop here" ends a chain.
    await advance({ ...game, touched: [...game.touched, point] });
    const reached = view.played ? view.last.path.at(-1) : view.under_way && view.touched.at(-1);
    if (held && reached === point && held !== point) slide(byId("board"), view, [held, point]);
  });
}

/** Asks for a move and hands it to `use`, unless the game has changed by then. Undo works meanwhile. */
async function think(level, pauseMs, use) {
  const asked = game;
  const question = { ...recordOf(asked), touched: asked.touched, level, seed: Math.floor(Math.random() * 2 ** 32) };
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

/** A move that is under way stands, and the hint says how to finish it. */
async function askForHint() {
  await advance({ ...game, touched: view.under_way ? game.touched : [] });
  if (view.over || isComputersTurn(game, view)) return;
  byId("hint").disabled = true;
  say("Looking for a good move…");
  think("hard", 0, (move) => {
    hint = move.match(/[a-g]\d/g).slice(game.touched.length);
    show(game, view, hint, onTouch);
    say(hint.length > 1 ? "Hint: touch the numbered points in order." : "Hint: touch the point marked 1.");
  });
}

/** Takes back the move under way, or else a person's last move and the computer's reply to it. */
function undo() {
  const lastOwn = game.moves.map((move) => move.side !== game.computer).lastIndexOf(true);
  const moves = view.under_way || lastOwn < 0 ? game.moves : game.moves.slice(0, lastOwn);
  hint = [];
  return advance({ ...game, moves, touched: [] });
}

/** The server ends a chain of jumps when its last point is given twice. */
function stopJumping() {
  if (view.may_stop) return advance({ ...game, touched: [...game.touched, game.touched.at(-1)] });
}

/** Shows the saved game. It gives way to a new one only if its moves are impossible, never for a busy server. */
async function resume() {
  if (changedInAnotherTab(name)) [game, hint, shown] = [load(name) ?? chosenGame(), [], false];
  try {
    await advance(game);
  } catch (error) {
    if (error.status !== IMPOSSIBLE_GAME) throw error;
    await advance(chosenGame());
    say("The saved game could not be read, so this is a new one.", "refusal");
  }
}

function catchUp() {
  inTurn(() => !document.hidden && changedInAnotherTab(name) && resume());
}

byId("undo").addEventListener("click", () => onBoard(undo));
byId("hint").addEventListener("click", () => onBoard(askForHint));
byId("stop").addEventListener("click", () => onBoard(stopJumping));
byId("retry").addEventListener("click", () => inTurn(resume));
byId("new").addEventListener("click", () => offerChoices(game));
onChosen((chosen) => inTurn(() => advance(chosen)));
ignoreDoubleTaps(byId("undo"));
document.addEventListener("visibilitychange", catchUp);
addEventListener("pageshow", catchUp);
addEventListener("storage", catchUp);
inTurn(resume);
