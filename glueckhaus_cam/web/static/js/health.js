// The health of each part of the table.

import { onChange } from "./follow.js";
import { byId, element } from "./page.js";

export const showHealth = onChange((health, simulated) => {
  const failing = Object.entries(health).filter(([, problem]) => problem);
  // The tray reports only a knock, so no report does not mean that it is set up.
  const parts = Object.entries(health).filter(([part, problem]) => problem || part !== "tray");
  byId("troubles").replaceChildren(...(failing.length > 0 ? [troubles(failing)] : []));
  byId("health").replaceChildren(...parts.map(([part, problem]) => row(part, problem)));
  byId("simulated").hidden = !simulated;
});

/** What follows "Details:" is a driver's own error, which is for doctor and the log. */
const causeAndCure = (problem) => problem.split(" Details: ")[0];

/** One line until it is tapped, so that it pushes nothing off a phone's screen. */
function troubles(failing) {
  const summary = element("summary", {}, `Check: ${failing.map(([part]) => part).join(", ")}`);
  const cures = failing.map(([, problem]) => element("p", {}, causeAndCure(problem)));
  return element("details", { class: "warning troubles" }, summary, cures);
}

function row(part, problem) {
  const words = problem ? causeAndCure(problem) : "fine";
  return element("li", { class: problem ? "failing" : "well" }, element("b", {}, part), ": ", words);
}
