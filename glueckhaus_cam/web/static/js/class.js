// The form that starts a game for a school class, with the plan that the table proposes.

import { byId, element, post } from "./page.js";
import { start } from "./start-form.js";
import { count } from "./words.js";

const form = byId("class");

function asked() {
  const { children, minutes, teams } = form.elements;
  const number = (input) => Math.round(input.valueAsNumber) || 0;
  return { children: number(children), minutes: number(minutes), teams: teams.value ? number(teams) : null };
}

async function showPlan() {
  const question = asked();
  const plan = await post("/staff/api/class-plan", question).catch((error) => ({ problem: error.message }));
  if (JSON.stringify(question) !== JSON.stringify(asked())) return;
  byId("plan").textContent = plan.problem ?? inWords(plan, question.minutes);
  byId("seats").replaceChildren(...(plan.teams ?? []).map(team));
}

function inWords({ teams, throws, coins, coins_each: each, minutes }, wanted) {
  const longer = minutes > wanted ? " That is longer than you gave, so that every child throws." : "";
  return `Bring ${coins} coins, ${each} for each of ${teams.length} teams. Each team has ${count(throws, "throw")}.
    Estimate: about ${count(minutes, "minute")}.${longer}`;
}

const team = ({ name, size }) => element("li", {}, element("bdi", {}, name), size === 1 ? "1 child" : `${size} children`);

form.oninput = showPlan;
form.onsubmit = async (event) => {
  event.preventDefault();
  if (await start("start-class", asked())) location.assign("/staff");
};
showPlan();
