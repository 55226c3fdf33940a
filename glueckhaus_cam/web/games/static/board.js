// Draws a board from the engine's own points and lines.

import { element, svg } from "/static/js/page.js";

const STEP_MS = 260;
const ONE_MAN = { White: "white man", Black: "black man", Geese: "goose", Fox: "fox" };

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export function man(side) {
  return element("span", { class: `man ${side.name.toLowerCase()}` });
}

/** A board that cannot be played on. */
export function drawPicture(frame, view) {
  lay(frame, view.board, () => element("span"));
  showMen(frame, view);
}

/** Shows the game. `marks` maps the name of a mark to the points that bear it. */
export function drawGame(frame, view, marks, onTouch) {
  const shape = JSON.stringify(view.board.lines);
  if (frame.dataset.shape !== shape) { // Buttons are otherwise kept, and with them the keyboard's focus.
    frame.dataset.shape = shape;
    lay(frame, view.board, (name) => element("button", { onclick: () => onTouch(name) }));
  }
  showMen(frame, view);
  for (const point of pointsOf(frame)) {
    const name = point.dataset.point;
    const borne = Object.keys(marks).filter((mark) => marks[mark].includes(name));
    const side = sideOn(view, name);
    point.className = ["point", ...borne].join(" ");
    point.dataset.hint = (marks.hint ?? []).flatMap((hinted, index) => (hinted === name ? [index + 1] : [])).join(",");
    const words = borne.map((mark) => (mark === "hint" ? `hint ${point.dataset.hint}` : mark));
    point.setAttribute("aria-label", [name, side ? ONE_MAN[side.name] : "empty", ...words].join(", "));
  }
}

/** Carries the man at the end of a path along it, so that the eye can follow the move. */
export function slide(frame, view, path) {
  if (path.length < 2 || prefersStillness()) return;
  const places = path.map((name) => view.board.points[name]);
  const [endColumn, endRow] = places.at(-1);
  const step = frame.clientWidth / (view.board.span + 1);
  const keyframes = places.map(([column, row]) => ({
    translate: `${(column - endColumn) * step}px ${(endRow - row) * step}px`,
    zIndex: 1,
  }));
  frame.querySelector(`[data-point="${path.at(-1)}"] .man`).animate(keyframes, STEP_MS * (path.length - 1));
}

function lay(frame, { span, lines, points }, makePoint) {
  const strokes = lines.map(([[x1, y1], [x2, y2]]) => svg("line", { x1, y1: span - y1, x2, y2: span - y2 }));
  const dots = Object.values(points).map(([column, row]) => svg("circle", { cx: column, cy: span - row, r: 0.09 }));
  const viewBox = `-0.5 -0.5 ${span + 1} ${span + 1}`;
  frame.style.setProperty("--across", span + 1);
  frame.replaceChildren(svg("svg", { viewBox, "aria-hidden": "true" }, strokes, dots));
  for (const [name, [column, row]] of Object.entries(points)) {
    const point = makePoint(name);
    point.className = "point";
    point.dataset.point = name;
    point.style.gridArea = `${span - row + 1} / ${column + 1}`;
    frame.append(point);
  }
}

function showMen(frame, view) {
  for (const point of pointsOf(frame)) {
    const side = sideOn(view, point.dataset.point);
    point.replaceChildren(side ? man(side) : "");
  }
}

const pointsOf = (frame) => frame.querySelectorAll("[data-point]");
const sideOn = (view, name) => view.sides.find((side) => side.men.includes(name));
