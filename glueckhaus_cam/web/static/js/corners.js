// Handles over the live view, moved by finger, mouse or arrow keys. A corner is [x, y], each from 0 to 1.

import { byId, element } from "./page.js";

const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let corners = null;

export const trayCorners = () => corners;

/** Null puts the handles away. */
export function showCorners(start) {
  corners = start && start.map((corner) => [...corner]);
  byId("handles").replaceChildren(...(corners ?? []).map((_, index) => handle(index)));
  draw();
}

/** A tap on the picture brings the nearest handle there. A swipe makes no click, so it still scrolls the page. */
byId("handles").onclick = (event) => {
  if (!corners?.length || event.target !== byId("handles")) return;
  const [x, y] = pointOf(event);
  const distances = corners.map((corner) => Math.hypot(corner[0] - x, corner[1] - y));
  place(distances.indexOf(Math.min(...distances)), [x, y]);
};

function handle(index) {
  const attributes = {
    class: "handle",
    "aria-label": `Tray corner ${index + 1}: drag it, or use the arrow keys`,
    onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
    onpointermove: (event) => event.target.hasPointerCapture(event.pointerId) && place(index, pointOf(event)),
    onkeydown: (event) => event.key in ARROWS && nudge(index, event),
  };
  return element("button", attributes);
}

function pointOf(event) {
  const view = byId("handles").getBoundingClientRect();
  return [(event.clientX - view.left) / view.width, (event.clientY - view.top) / view.height];
}

function nudge(index, event) {
  event.preventDefault();
  place(
    index,
    corners[index].map((value, axis) => value + KEY_STEP * ARROWS[event.key][axis]),
  );
}

function place(index, corner) {
  corners[index] = corner.map((value) => Math.min(1, Math.max(0, value)));
  draw();
}

function draw() {
  byId("outline").setAttribute("points", (corners ?? []).join(" "));
  corners?.forEach(([x, y], index) => {
    Object.assign(byId("handles").children[index].style, { left: `${100 * x}%`, top: `${100 * y}%` });
  });
}
