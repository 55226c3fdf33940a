// The form that starts a game, with an estimate of its length.

import { byId, element, get, post } from "./page.js";
import { command, ignoreTaps } from "./send.js";
import { count } from "./words.js";

const LIMIT = "end_after_"; // The house rules that limit a game's length begin so, and end with a plural.

const form = byId("new-game");
const { presets, players: seated, short: shortGame, revision: drawnAt } = JSON.parse(form.dataset.form);
const players = [...seated];
const options = [...byId("house-rules").querySelectorAll("input, select")];
const limits = options.map(({ name }) => name).filter((name) => name.startsWith(LIMIT));
const otherRemark = form.querySelector('[value="other"] + span .note');
let revision = drawnAt;
let estimating = false;

const isWalkUp = () => form.elements.rules.value === "walk-up";
const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);

function fill(values) {
  for (const input of options.filter(({ name }) => name in values)) {
    input[input.type === "checkbox" ? "checked" : "value"] = values[input.name];
  }
}

function choice() {
  const changes = Object.fromEntries(options.map((input) => [input.name, valueOf(input)]));
  return { rules: form.elements.rules.value, changes, players: isWalkUp() ? [] : players };
}

const limitsNow = () => Object.fromEntries(limits.map((name) => [name, Number(form.elements[name].value)]));

function applyLength(span) {
  if (span === "other") {
    byId("details").open = true;
    form.elements.end_after_minutes.focus();
    return;
  }
  fill(Object.fromEntries([...limits, ...Object.keys(shortGame)].map((name) => [name, 0])));
  if (span === "short") fill(shortGame);
  noteLength();
}

/** The choice under "How long" is always read from the house rules, so the two cannot disagree. */
function noteLength() {
  const now = limitsNow();
  const set = limits.filter((name) => now[name] > 0);
  const isShort = limits.every((name) => now[name] === (shortGame[name] ?? 0));
  const span = isShort ? "short" : set.length > 0 ? "other" : "full";
  const ends = set.map((name) => count(now[name], name.slice(LIMIT.length, -1).replace("king", "King")));
  form.elements.span.value = span;
  otherRemark.textContent = span === "other" ? `Ends after ${ends.join(" or ")}.` : "Set it under House rules.";
}

function applyRuleSet(name) {
  const length = [...limits, ...Object.keys(shortGame)];
  fill(Object.fromEntries(Object.entries(presets[name]).filter(([option]) => !length.includes(option))));
}

function addPlayer(name) {
  if (name && !players.includes(name)) players.push(name);
  refresh();
}

function addTypedPlayer() {
  const name = byId("player").value.trim();
  byId("player").value = "";
  addPlayer(name);
}

function removePlayer(name) {
  players.splice(players.indexOf(name), 1);
  refresh();
}

function seat(name) {
  const remove = { type: "button", class: "small", "aria-label": `Remove ${name}`, onclick: () => removePlayer(name) };
  return element("li", {}, element("bdi", {}, name), element("button", remove, "×"));
}

function refresh() {
  byId("seats").replaceChildren(...players.map(seat));
  for (const team of byId("teams").children) team.hidden = players.includes(team.value);
  for (const part of form.querySelectorAll(".with-roster")) part.hidden = isWalkUp();
  showEstimate();
}

/** One question at a time, about the form as it then is: each costs the table a few thousand simulated rolls. */
async function showEstimate() {
  byId("estimate").textContent = "Working out how long it will take…";
  if (estimating) return;
  estimating = true;
  let asked, words;
  while (asked !== JSON.stringify(choice())) {
    asked = JSON.stringify(choice());
    words = await estimate();
  }
  estimating = false;
  byId("estimate").textContent = words;
}

async function estimate() {
  if (isWalkUp()) return "Walk-up play never ends by itself.";
  if (players.length < 2) return "Add at least two players.";
  const answer = await post("/staff/api/estimate", choice()).catch((error) => ({ problem: error.message }));
  if (answer.problem) return answer.problem;
  if (answer.minutes === null) return "Estimate: more than three hours. Set an end, or give fewer coins.";
  return `Estimate: about ${count(answer.minutes, "minute")}, or ${count(answer.rolls, "roll")}.`;
}

form.onchange = ({ target }) => {
  if (target.id === "player") return;
  if (target.name === "rules") applyRuleSet(target.value);
  if (target.name === "span") applyLength(target.value);
  else noteLength();
  refresh();
};

byId("add").onclick = addTypedPlayer;
byId("player").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  addTypedPlayer();
};
for (const team of byId("teams").children) team.onclick = () => addPlayer(team.value);

form.onsubmit = async (event) => {
  event.preventDefault();
  if (!isWalkUp()) addTypedPlayer();
  warn("");
  const isStart = event.submitter.value === "start-game";
  if (!(await command(event.submitter.value, { ...choice(), form_revision: revision }, { refused }))) return;
  if (isStart || JSON.stringify(players) === JSON.stringify(seated)) location.assign("/staff");
  else warn("The rules are saved for the next game. The players above are not seated yet: start the game to seat them.");
};

function warn(text) {
  byId("refusal").textContent = text;
  byId("refusal").hidden = !text;
  if (text) byId("refusal").scrollIntoView({ block: "center" });
}

/** A form that was opened before the running game last changed must be sent again, knowingly. */
async function refused(error) {
  const state = error.status === 409 && (await get("/staff/api/state").catch(() => null));
  if (!state) return warn(error.message);
  const running = `${count(state.players.length, "player")}, ${count(state.rolls, "roll")} so far`;
  revision = state.revision;
  warn(`Nothing was started: a game has gone on since this form was opened (${running}).`);
  byId("start").textContent = "Replace that game";
  byId("start").className = "danger";
  ignoreTaps();
}

noteLength();
refresh();
