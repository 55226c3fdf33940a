// The health of each part of the table.

import { onChange } from "./follow.js";
import { byId, element } from "./page.js";

export const showHealth = onChange((health, simulated) => {
  const problems = Object.values(health).filter(Boolean);
  // The tray reports only a knock, so no report does not mean that it is set up.
  const parts = Object.entries(health).filter(([part, problem]) => problem || part !== "tray");
  byId("troubles").replaceChildren(...problems.map((problem) => element("p", { class: "warning" }, problem)));
  byId("health").replaceChildren(...parts.map(([part, problem]) => row(part, problem)));
  byId("simulated").hidden = !simulated;
});

function row(part, problem) {
  return element("li", { class: problem ? "failing" : "well" }, element("b", {}, part), ": ", problem ?? "fine");
}
