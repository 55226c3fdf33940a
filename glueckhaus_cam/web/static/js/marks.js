// Rings on the live view, around the coins that setup sees. During a question about them, the board fills the view.

import { byId, element } from "./page.js";

const MARGIN_STEPS = 0.7; // Around the outermost coins, in steps from one coin to the next.
const LEAST_MARKS = 6; // Fewer do not show where the board lies.

/** A mark's x and y run from 0 to 1. `taps` has a function for each mark, or is empty. */
export function showMarks(marks, taps, frameSize) {
  const focused = [...byId("marks").children].indexOf(document.activeElement);
  byId("marks").replaceChildren(...marks.map((mark, index) => ring(mark, index, taps[index])));
  byId("marks").children[focused]?.focus({ preventScroll: true });
  const zoomed = byId("view").classList.toggle("zoomed", Boolean(frameSize) && marks.length >= LEAST_MARKS);
  // A coin that is missing may lie a step beyond the others.
  if (zoomed) zoomTo(marks, frameSize, MARGIN_STEPS + (taps.length > 0 ? 0 : 1));
}

function ring({ x, y, label, missing }, index, onclick) {
  const name = `Coin ${index + 1}${label ? `, on square ${label}` : ""}`;
  const node = onclick ? element("button", { onclick, "aria-label": name }, label) : element("span", {}, label);
  node.className = `mark ${missing ? "missing" : label ? "named" : ""}`;
  Object.assign(node.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return node;
}

function zoomTo(marks, [width, height], marginSteps) {
  const places = marks.map(({ x, y }) => [x * width, y * height]);
  const gaps = places.map(([x, y]) => places.map(([u, v]) => Math.hypot(x - u, y - v)).sort((a, b) => a - b)[1]);
  const margin = marginSteps * gaps.sort((a, b) => a - b)[gaps.length >> 1];
  const [[left, across], [top, down]] = [0, 1].map((axis) => {
    const values = places.map((place) => place[axis]);
    return [Math.min(...values) - margin, Math.max(...values) - Math.min(...values) + 2 * margin];
  });
  const shares = { shape: across / down, width: width / across, left: -left / across, top: -top / down, frame: width / height };
  for (const [name, share] of Object.entries(shares)) byId("view").style.setProperty(`--${name}`, share);
}
