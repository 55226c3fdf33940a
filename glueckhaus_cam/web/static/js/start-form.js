// What the forms that start a game share: they replace a game with players only as staff last saw it.

import { follow } from "./follow.js";
import { byId } from "./page.js";
import { latestState } from "./seen.js";
import { command, ignoreTaps } from "./send.js";
import { count } from "./words.js";

let seen = Number(document.querySelector("[data-revision]").dataset.revision);
let earlier;

const running = ({ players, rolls }) => `${count(players.length, "player")}, ${count(rolls, "roll")} so far`;

/** Walk-up play, a finished game, and the next one while it has only begun by itself, are nobody's to lose. */
function isAtStake(state) {
  const beganByItself = earlier?.over && state.rolls === 0 && state.last_command === earlier.last_command;
  return !(state.walk_up || state.over || beganByItself);
}

follow("/staff/api/state", (state) => {
  if (!isAtStake(state)) seen = state.revision;
  earlier = state;
  byId("changed").hidden = state.revision === seen;
  byId("changed").textContent = `A game has gone on since you opened this form (${running(state)}).`;
});

/** Resolves to whether the table took it. */
export async function start(name, fields) {
  warn("");
  const done = await command(name, fields, { seen, refused: (error) => refused(error, name.startsWith("start-")) });
  if (done) seen += 1; // That change was this form's own.
  byId("changed").hidden ||= done;
  return done;
}

export function warn(text) {
  byId("refusal").textContent = text;
  byId("refusal").hidden = !text;
  if (text) byId("refusal").scrollIntoView({ block: "center" });
}

/** It must then be sent again, knowingly. */
function refused(error, replaces) {
  const state = latestState();
  if (error.status !== 409 || !state || state.revision === seen) return warn(error.message);
  seen = state.revision;
  byId("changed").hidden = true;
  warn(`Nothing was changed: a game has gone on since you opened this form (${running(state)}).`);
  if (!replaces) return;
  byId("start").textContent = "Replace that game";
  byId("start").className = "danger";
  ignoreTaps();
}
