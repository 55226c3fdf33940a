// Running the table.

import { follow, onChange } from "./follow.js";
import { showClock } from "./game-clock.js";
import { showHealth } from "./health.js";
import { byId } from "./page.js";
import { seenState } from "./seen.js";
import { command, ifSure } from "./send.js";
import { showCoins } from "./staff-coins.js";
import { showPlayers } from "./staff-players.js";
import { showRolls } from "./staff-rolls.js";

const voice = byId("voice").elements;

byId("pause").onclick = () => command("pause", { paused: !seenState().paused });
byId("say-again").onclick = () => command("say-again");
byId("introduce").onclick = () => command("introduce");
byId("play-again").onclick = () => ifSure("Clear the board and start again?", "play-again");
byId("next-game").onclick = () => command("play-again");
byId("end").onclick = () => ifSure("End this game now? The richest wins.", "end-game");
byId("shut-down").onclick = () => ifSure("Shut the table down?", "shut-down");
byId("chart").onclick = () => command("chart", { shown: !seenState().chart });
byId("lock").onchange = () => command("lock-buttons", { locked: byId("lock").checked });

voice.mode.onchange = () => command("voice", { mode: voice.mode.value });
voice.volume.onchange = () => command("voice", { volume: voice.volume.valueAsNumber });
voice.teaching.onchange = () => command("voice", { teaching: voice.teaching.checked });

const showLock = onChange(({ fitted, locked }) => {
  byId("lock").closest("label").hidden = !fitted;
  byId("lock").checked = locked;
});

const showVoice = onChange(({ mode, volume, teaching }) => {
  voice.mode.value = mode;
  voice.volume.value = volume;
  voice.teaching.checked = teaching;
});

follow("/staff/api/state", (state) => {
  showRolls(state);
  showPlayers(state);
  showCoins(state);
  showVoice(state.voice);
  showLock(state.buttons);
  showHealth(state.health, state.simulated);
  byId("pause").textContent = state.paused ? "Go on" : "Pause";
  byId("pause").classList.toggle("primary", state.paused);
  showClock(state);
  byId("after-end").hidden = !state.over;
  byId("end").hidden = state.walk_up || state.over;
  byId("chart").hidden = !state.rules.children;
  byId("chart").textContent = state.chart ? "Hide the chart" : "Show the chart";
  byId("game").textContent = `${state.title}, roll ${state.rolls}`;
  byId("controls").disabled = false;
});
