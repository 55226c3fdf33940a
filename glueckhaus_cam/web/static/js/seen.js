// Which game a tap was meant for. Every command names it, and the table refuses one that the game has overtaken.

const REACTION_MS = 700; // A change that is newer than this had not been seen when the finger set off.

const ownCommands = new Set();
const watchers = [];
let shown = []; // The latest states, each with the time from which a tap can have meant it.

export const latestState = () => shown.at(-1)?.state;

/** The state that the person had in front of them when they decided to tap. */
export const seenState = () => shown.findLast(({ from }) => from <= performance.now())?.state;

export const onState = (watcher) => watchers.push(watcher);

export const noteOwnCommand = (id) => ownCommands.add(id);

/** Whoever made a change expects it, and need not be given time to see it. */
export function noteState(state) {
  const isExpected = shown.length === 0 || ownCommands.delete(state.last_command);
  const now = performance.now();
  shown = shown.slice(Math.max(0, shown.findLastIndex(({ from }) => from <= now)));
  shown.push({ state, from: isExpected ? now : now + REACTION_MS });
  for (const watcher of watchers) watcher(state);
}
