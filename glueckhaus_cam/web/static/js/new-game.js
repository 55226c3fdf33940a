// The form that starts a game, with an estimate of its length.

import { byId, element, post } from "./page.js";
import { savedRules } from "./saved-rules.js";
import { ignoreTaps } from "./send.js";
import { start, warn } from "./start-form.js";
import { count } from "./words.js";

const LIMIT = "end_after_"; // The house rules that limit a game's length begin so, and end with a plural.

const form = byId("new-game");
const { presets, players: seated, short: shortGame, saved, most_players: mostPlayers } = JSON.parse(form.dataset.form);
const players = [...seated];
const options = [...byId("house-rules").querySelectorAll("input, select")];
const limits = options.map(({ name }) => name).filter((name) => name.startsWith(LIMIT));
const otherRemark = form.querySelector('[value="other"] + span .note');
let ruleSet = form.elements.rules.value;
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

/** A house rule that differs from its rule set was typed by someone, and stays. So does the game's length. */
function applyRuleSet(name) {
  const length = [...limits, ...Object.keys(shortGame)];
  const isAsSet = (input) => String(valueOf(input)) === String(presets[ruleSet][input.name]);
  const following = options.filter((input) => isAsSet(input) && !length.includes(input.name));
  fill(Object.fromEntries(following.map((input) => [input.name, presets[name][input.name]])));
  ruleSet = name;
}

function applySaved(rules) {
  form.elements.rules.value = ruleSet = rules.name;
  fill(rules);
  noteLength();
  refresh();
}

const showSaved = savedRules(saved, choice, applySaved);

function objection(name) {
  const isSame = (other) => other.localeCompare(name, undefined, { sensitivity: "accent" }) === 0;
  if (players.some(isSame)) return `${name} is there already. Add an initial, to tell the two apart.`;
  return players.length >= mostPlayers ? `The table seats ${mostPlayers} at most. Remove someone, or play in teams.` : "";
}

/** Returns whether the name was taken. */
function addPlayer(name) {
  const refusal = name && objection(name);
  byId("name-refusal").textContent = refusal;
  if (name && !refusal) players.push(name);
  refresh();
  return !refusal;
}

function addTypedPlayer() {
  const isTaken = addPlayer(byId("player").value.trim().replace(/\s+/g, " "));
  if (isTaken) byId("player").value = "";
  else byId("player").focus();
  return isTaken;
}

function addTeam(name) {
  addPlayer(name);
  ignoreTaps(byId("who"));
}

function removePlayer(name) {
  players.splice(players.indexOf(name), 1);
  byId("name-refusal").textContent = "";
  refresh();
  ignoreTaps(byId("who"));
}

function seat(name) {
  const remove = { type: "button", class: "small", "aria-label": `Remove ${name}`, onclick: () => removePlayer(name) };
  return element("li", {}, element("bdi", {}, name), element("button", remove, "×"));
}

function refresh() {
  byId("seats").replaceChildren(...players.map(seat));
  for (const team of byId("teams").children) team.hidden = players.includes(team.value);
  for (const part of form.querySelectorAll(".with-roster")) part.hidden = isWalkUp();
  showSaved();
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
  if (["player", "rules-name"].includes(target.id)) return;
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
for (const team of byId("teams").children) team.onclick = () => addTeam(team.value);

form.onsubmit = async (event) => {
  event.preventDefault();
  if (!isWalkUp() && !addTypedPlayer()) return;
  if (!(await start(event.submitter.value, choice()))) return;
  const isStart = event.submitter.value === "start-game";
  if (isStart || JSON.stringify(players) === JSON.stringify(seated)) location.assign("/staff");
  else warn("The next game has these rules. The players above are not seated yet: start the game to seat them.");
};

noteLength();
refresh();
