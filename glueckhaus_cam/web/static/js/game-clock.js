// The time left in a timed game. The table sends it every few seconds, and the page counts down between.

import { onChange } from "./follow.js";
import { gettext } from "./language.js";
import { byId } from "./page.js";

const TICK_MS = 250;

let ticking;

export function showClock({ clock, last_round: lastRound, throw_off: tied, over }) {
  drawClock(clock, (tied.length > 0 && gettext("Throw-off")) || (lastRound && gettext("Last round")), over);
}

const drawClock = onChange((clock, ending, over) => {
  const shown = byId("clock");
  const heardAt = performance.now();
  clearInterval(ticking);
  shown.hidden = over || !(clock || ending);
  shown.classList.toggle("ending", Boolean(ending));
  if (shown.hidden) return;

  function draw() {
    const passed = clock?.running ? Math.floor((performance.now() - heardAt) / 1000) : 0;
    const words = ending || timeLeft(clock.seconds_left - passed);
    if (shown.textContent !== words) shown.textContent = words;
  }
  draw();
  if (clock?.running) ticking = setInterval(draw, TICK_MS);
});

function timeLeft(seconds) {
  if (seconds <= 0) return gettext("Time is up");
  return gettext("{time} left", { time: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` });
}
