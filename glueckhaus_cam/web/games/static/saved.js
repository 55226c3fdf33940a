// Keeps this browser's game across reloads. Where storage is forbidden or full, play goes on without it.

const VERSION = 1;

const keyFor = (name) => `glueckhaus-cam.${name}`;

/** The saved game; null if there is none, or it is damaged, or it comes from another version. */
export function load(name) {
  try {
    const { version, game } = JSON.parse(localStorage.getItem(keyFor(name)));
    return version === VERSION && isWhole(game) ? game : null;
  } catch {
    return null;
  }
}

export function save(name, game) {
  try {
    localStorage.setItem(keyFor(name), JSON.stringify({ version: VERSION, game }));
  } catch {
    // Only a reload would lose the game.
  }
}

function isWhole({ computer, options, moves, touched }) {
  const wholeMoves = moves.every(({ name, side }) => typeof name === "string" && [0, 1].includes(side));
  return wholeMoves && [0, 1, null].includes(computer) && options instanceof Object && Array.isArray(touched);
}
