// Speaks the table's cues in the browser. A browser makes no sound until it is tapped, so this starts switched off.

import { byId } from "./page.js";

const button = byId("speak");
const player = new Audio(); // One for all cues: a new cue cuts off the old, and iOS unlocks each player apart.
let latest = null;
let spoken = null;

const isOn = () => button.getAttribute("aria-pressed") === "true";

button.addEventListener("click", () => {
  button.setAttribute("aria-pressed", !isOn());
  if (isOn()) play();
  else player.pause();
});

export function speak(url) {
  latest = url;
  if (isOn() && latest !== spoken) play();
}

function play() {
  spoken = latest;
  if (!spoken) return player.pause();
  player.src = spoken;
  player.play().catch(() => {}); // It rejects whenever the next cue cuts in.
}
