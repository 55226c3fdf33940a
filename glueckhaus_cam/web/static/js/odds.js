// The chance of each total, as a wide pale bar, behind how often it fell today.

import { byId, svg } from "./page.js";
import { count, sum } from "./words.js";

const TOTALS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
const COLUMN = 40; // These three are in the chart's units.
const BASE = 164;
const TALLEST = 144;

const ways = (total) => 6 - Math.abs(total - 7);

export function drawOdds(today) {
  const thrown = (total) => today[total] ?? 0;
  const rolls = sum(TOTALS.map(thrown));
  const share = (total) => thrown(total) / Math.max(rolls, 1);
  const scale = TALLEST / Math.max(ways(7) / 36, ...TOTALS.map(share));
  const columns = TOTALS.map((total) => column(total, thrown(total), (scale * ways(total)) / 36, scale * share(total)));
  const spoken = TOTALS.map((total) => `${total}: chance ${ways(total)} in 36, thrown ${count(thrown(total), "time")}`);
  byId("odds").replaceChildren(...columns);
  byId("odds").setAttribute("aria-label", spoken.join("; "));
  byId("rolls-today").textContent = `${count(rolls, "roll")} today`;
}

function column(total, thrown, chanceHeight, todayHeight) {
  return svg(
    "g",
    { transform: `translate(${(TOTALS.indexOf(total) + 0.5) * COLUMN} ${BASE})` },
    bar("chance", 34, chanceHeight),
    bar("today", 16, todayHeight),
    thrown > 0 && svg("text", { y: -Math.max(chanceHeight, todayHeight) - 5 }, String(thrown)),
    svg("text", { class: "total", y: 22 }, String(total)),
    svg("text", { y: 41 }, `${ways(total)}/36`),
  );
}

function bar(kind, width, height) {
  return svg("rect", { class: kind, x: -width / 2, y: -height, width, height });
}
