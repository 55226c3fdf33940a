// Keeps this browser's game across reloads. Where storage is forbidden or full, play goes on without it.

const VERSION = 1;

// The version is in the key, so a game that another version saved is left untouched.
const keyFor = (name) => `glueckhaus-cam.${VERSION}.${name}`;

let lastSeen = null; // The stored text as this tab last read or wrote it.

function storedText(name) {
  try {
    return localStorage.getItem(keyFor(name));
  } catch {
    return null;
  }
}

/** The saved game; null if there is none, or it is damaged. */
export function load(name) {
  lastSeen = storedText(name);
  try {
    const game = JSON.parse(lastSeen);
    return isWhole(game) ? game : null;
  } catch {
    return null;
  }
}

export const changedInAnotherTab = (name) => storedText(name) !== lastSeen;

export function save(name, game) {
  try {
    localStorage.setItem(keyFor(name), JSON.stringify(game));
    lastSeen = JSON.stringify(game);
  } catch {
    // Only a reload would lose the game.
  }
}

function isWhole({ computer, options, moves, touched }) {
  const wholeMoves = moves.every(({ name, side }) => typeof name === "string" && [0, 1].includes(side));
  return wholeMoves && [0, 1, null].includes(computer) && options instanceof Object && Array.isArray(touched);
}
