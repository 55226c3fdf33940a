// Sets text smaller until it fits its box. Nobody scrolls a display, and names and cues can be of any length.

const SMALLEST = 0.4;
const HALVINGS = 5;

const fitted = new WeakMap();

/** The style sheet limits each box's height, and sizes its text by `--fit`. Later boxes get the room that is left. */
export function fitText(...boxes) {
  for (const box of boxes) {
    if (fitted.get(box) === circumstances(box)) continue; // Each try lays the page out, which is slow on a Pi.
    shrink(box);
    fitted.set(box, circumstances(box));
  }
}

function circumstances(box) {
  return [box.textContent, box.clientWidth, box.clientHeight, innerHeight, document.fonts.status].join();
}

function shrink(box) {
  const fitsAt = (scale) => {
    box.style.setProperty("--fit", scale);
    return box.scrollHeight <= box.clientHeight;
  };
  if (fitsAt(1)) return;
  let [fitting, tooLarge] = [SMALLEST, 1];
  for (let step = 0; step < HALVINGS; step += 1) {
    const middle = (fitting + tooLarge) / 2;
    if (fitsAt(middle)) fitting = middle;
    else tooLarge = middle;
  }
  fitsAt(fitting);
}
