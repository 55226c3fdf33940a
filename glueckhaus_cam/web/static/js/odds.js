// The chance of each total beside how often it fell: today in a small chart, and for a class on the whole screen.

import { ngettext } from "./language.js";
import { byId, svg } from "./page.js";
import { sum } from "./words.js";

const TOTALS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
const SMALL = { column: 40, base: 164, tallest: 144 }; // In each chart's own units.
const LARGE = { column: 110, base: 430, tallest: 385 };

const ways = (total) => 6 - Math.abs(total - 7);

/** Draws a column for each total, and returns the number of rolls. */
function draw(chart, totals, size, column) {
  const thrown = (total) => totals[total] ?? 0;
  const rolls = sum(TOTALS.map(thrown));
  const share = (total) => thrown(total) / Math.max(rolls, 1);
  const scale = size.tallest / Math.max(ways(7) / 36, ...TOTALS.map(share));
  const columns = TOTALS.map((total, place) => {
    const chance = { rolls: (rolls * ways(total)) / 36, height: (scale * ways(total)) / 36 };
    const parts = column(total, { rolls: thrown(total), height: scale * share(total) }, chance);
    return svg("g", { transform: `translate(${(place + 0.5) * size.column} ${size.base})` }, parts);
  });
  const spoken = TOTALS.map((total) =>
    ngettext(
      "{total}: chance {ways} in 36, thrown {count} time",
      "{total}: chance {ways} in 36, thrown {count} times",
      thrown(total),
      { total, ways: ways(total) },
    ),
  );
  chart.replaceChildren(...columns);
  chart.setAttribute("aria-label", spoken.join("; "));
  return rolls;
}

export function drawOdds(today) {
  const rolls = draw(byId("odds"), today, SMALL, (total, thrown, chance) => [
    bar("chance", -17, 34, chance.height),
    bar("today", -8, 16, thrown.height),
    thrown.rolls > 0 && svg("text", { y: -Math.max(chance.height, thrown.height) - 5 }, String(thrown.rolls)),
    svg("text", { class: "total", y: 22 }, String(total)),
    svg("text", { y: 41 }, `${ways(total)}/36`),
  ]);
  byId("rolls-today").textContent = ngettext("{count} roll today", "{count} rolls today", rolls);
}

/** `totals` is null unless a class is playing. */
export function drawChart(totals) {
  byId("open-chart").hidden = !totals;
  if (!totals) return byId("chart").close();
  const rolls = draw(byId("class-odds"), totals, LARGE, (total, thrown, chance) => [
    bar("today", -48, 46, thrown.height),
    bar("chance", 2, 46, chance.height),
    svg("text", { class: "thrown", x: -25, y: -thrown.height - 10 }, String(thrown.rolls)),
    svg("text", { x: 25, y: -chance.height - 10 }, chance.rolls.toFixed(chance.rolls < 9.95 ? 1 : 0)),
    svg("text", { class: "total", y: 52 }, String(total)),
    svg("text", { y: 88 }, `${ways(total)}/36`),
  ]);
  byId("class-rolls").textContent = ngettext("Our {count} throw", "Our {count} throws", rolls);
}

function bar(kind, x, width, height) {
  return svg("rect", { class: kind, x, y: -height, width, height });
}
