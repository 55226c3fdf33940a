// The form for a new game.

import { byId } from "/static/js/page.js";

const NOBODY = "nobody";
const form = byId("choices-form");
const optionBoxes = [...byId("options").elements];

/** A new game as the form now stands. */
export function chosenGame() {
  const { computer, level } = form.elements;
  return {
    computer: computer.value === NOBODY ? null : Number(computer.value),
    level: level.value,
    options: Object.fromEntries(optionBoxes.map((box) => [box.name, box.checked])),
    moves: [], // Each with its name and the side that made it.
    touched: [], // The points touched so far in this turn.
  };
}

/** Opens the form, filled in like the present game. */
export function offerChoices(game) {
  form.elements.computer.value = game.computer ?? NOBODY;
  form.elements.level.value = game.level;
  for (const box of optionBoxes) box.checked = game.options[box.name] ?? box.defaultChecked;
  showLevel();
  byId("choices").showModal();
}

export function onChosen(begin) {
  form.addEventListener("submit", () => begin(chosenGame()));
}

function showLevel() {
  form.elements.level.closest("label").hidden = form.elements.computer.value === NOBODY;
}

form.addEventListener("change", showLevel);
byId("cancel").addEventListener("click", () => byId("choices").close());
