// The form that starts a game, with an estimate of its length.

import { byId, element, post } from "./page.js";
import { command } from "./send.js";
import { count } from "./words.js";

const form = byId("new-game");
const { presets, players, short: shortGame } = JSON.parse(form.dataset.form);
const options = [...byId("house-rules").querySelectorAll("input, select")];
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

function applyLength() {
  const never = Object.fromEntries(Object.keys(shortGame).map((name) => [name, 0]));
  fill(form.elements.span.value === "short" ? shortGame : never);
}

function noteLength() {
  const isShort = Object.entries(shortGame).every(([name, value]) => Number(form.elements[name].value) === value);
  form.elements.span.value = isShort ? "short" : "full";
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
  if (target.name === "rules") fill(presets[target.value]);
  if (target.name === "rules" || target.name === "span") applyLength();
  noteLength();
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
  const button = event.submitter;
  button.disabled = true;
  if (await command(button.value, choice())) location.assign("/staff");
  else button.disabled = false;
};

noteLength();
refresh();
