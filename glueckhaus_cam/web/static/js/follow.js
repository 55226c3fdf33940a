// Keeps a page in step with the table, through any loss of Wi-Fi or power.

import { byId, get } from "./page.js";
import { noteState } from "./seen.js";

const RETRY_MS = 1000;
const BREATH_MS = 30; // Between two polls, however fast the answers come.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The server answers `?after=TAG` as soon as the state is no longer that one, or else after a few seconds. */
export async function follow(url, show) {
  let tag = "none";
  for (;;) {
    const state = await get(`${url}?after=${tag}`).catch(() => null);
    byId("offline").hidden = state !== null;
    tag = state?.tag ?? "none";
    // Apart from this loop, which no fault in drawing may end.
    if (state) for (const draw of [noteState, show]) queueMicrotask(() => draw(state));
    await sleep(state ? BREATH_MS : RETRY_MS);
  }
}

/** Wraps a function so that it runs only for new arguments: what is not redrawn keeps its focus and its taps. */
export function onChange(draw) {
  let drawn;
  return (...values) => {
    const wanted = JSON.stringify(values);
    if (wanted !== drawn) draw(...values);
    drawn = wanted;
  };
}
