// Rings on the live view, around the coins that setup sees. While they are to be tapped, the board fills the view.

import { byId, element } from "./page.js";

const MARGIN_STEPS = 0.7; // Around the outermost coins, in steps from one coin to the next.

/** A mark's x and y run from 0 to 1. `taps` has a function for each mark, or is empty. */
export function showMarks(marks, taps, frameSize) {
  const focused = [...byId("marks").children].indexOf(document.activeElement);
  byId("marks").replaceChildren(...marks.map((mark, index) => ring(mark, index, taps[index])));
  byId("marks").children[focused]?.focus({ preventScroll: true });
  byId("view").classList.toggle("zoomed", taps.length > 0);
  if (taps.length > 0) zoomTo(marks, frameSize);
}

function ring({ x, y, label, missing }, index, onclick) {
  const name = `Coin ${index + 1}${label ? `, on square ${label}` : ""}`;
  const node = onclick ? element("button", { onclick, "aria-label": name }, label) : element("span", {}, label);
  node.className = `mark ${missing ? "missing" : label ? "named" : ""}`;
  Object.assign(node.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return node;
}

function zoomTo(marks, [width, height]) {
  const places = marks.map(({ x, y }) => [x * width, y * height]);
  const gaps = places.map(([x, y]) => places.map(([u, v]) => Math.hypot(x - u, y - v)).sort((a, b) => a - b)[1]);
  const margin = MARGIN_STEPS * gaps.sort((a, b) => a - b)[gaps.length >> 1];
  const [[left, across], [top, down]] = [0, 1].map((axis) => {
    const values = places.map((place) => place[axis]);
    return [Math.min(...values) - margin, Math.max(...values) - Math.min(...values) + 2 * margin];
  });
  const shares = { shape: across / down, width: width / across, left: -left / across, top: -top / down, frame: width / height };
  for (const [name, share] of Object.entries(shares)) byId("view").style.setProperty(`--${name}`, share);
}
