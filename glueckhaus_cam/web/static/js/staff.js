// Running the table.

import { follow, onChange } from "./follow.js";
import { showClock } from "./game-clock.js";
import { showHealth } from "./health.js";
import { byId } from "./page.js";
import { command } from "./send.js";
import { showCoins } from "./staff-coins.js";
import { showPlayers } from "./staff-players.js";
import { showRolls } from "./staff-rolls.js";

const voice = byId("voice").elements;
let state;

byId("pause").onclick = () => command("pause", { paused: !state.paused });
byId("say-again").onclick = () => command("say-again");
byId("introduce").onclick = () => command("introduce");
byId("play-again").onclick = () => ifSure("Clear the board and start again?", "play-again", { seen: state.revision });
byId("next-game").onclick = () => command("play-again", { seen: state.revision });
byId("end").onclick = () => ifSure("End this game now? The richest wins.", "end-game", { seen: state.revision });
byId("shut-down").onclick = () => ifSure("Shut the table down?", "shut-down");

voice.mode.onchange = () => command("voice", { mode: voice.mode.value });
voice.volume.onchange = () => command("voice", { volume: voice.volume.valueAsNumber });
voice.teaching.onchange = () => command("voice", { teaching: voice.teaching.checked });

for (const button of document.querySelectorAll("dialog .cancel"))
  button.onclick = () => button.closest("dialog").close();

function ifSure(question, name, fields) {
  if (confirm(question)) command(name, fields);
}

const showVoice = onChange(({ mode, volume, teaching }) => {
  voice.mode.value = mode;
  voice.volume.value = volume;
  voice.teaching.checked = teaching;
});

follow("/staff/api/state", (next) => {
  state = next;
  showRolls(state);
  showPlayers(state);
  showCoins(state);
  showVoice(state.voice);
  showHealth(state.health, state.simulated);
  byId("pause").textContent = state.paused ? "Go on" : "Pause";
  byId("pause").classList.toggle("primary", state.paused);
  showClock(state.clock, state.last_round, state.over);
  byId("after-end").hidden = !state.over;
  byId("end").hidden = state.walk_up || state.over;
  byId("game").textContent = `${state.rules.name} rules, roll ${state.rolls}`;
  byId("controls").disabled = false;
});
