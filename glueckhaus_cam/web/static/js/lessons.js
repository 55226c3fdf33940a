// What the table has learnt about its own dice. The staff page has only the notes; the camera page has it all.

import { onChange, sleep } from "./follow.js";
import { byId, element, get } from "./page.js";
import { command } from "./send.js";
import { count } from "./words.js";

const POLL_MS = 2000;
const FACES = [1, 2, 3, 4, 5, 6];
const NEEDED = 2;
const FORGET = "Delete all the lessons? The table must then be taught these dice again.";

byId("lesson-seen").onclick = () => command("lessons/dismiss").then(refresh);
if (byId("known-faces")) {
  byId("forget").onclick = () => confirm(FORGET) && command("lessons/forget").then(refresh);
  byId("teach").onclick = () => command("lessons/teach").then((taken) => taken && scrollTo(0, 0));
}

const showNotes = onChange((notes) => {
  byId("lesson-notes").hidden = notes.length === 0;
  byId("lesson-note-list").replaceChildren(...notes.map((note) => element("p", {}, note)));
});

const showFaces = onChange((faces, version, canTeach) => {
  const none = Object.keys(faces).length === 0;
  byId("known-faces").replaceChildren(...FACES.map((face) => tile(face, faces[face] ?? 0, version)));
  byId("known-faces").hidden = none;
  byId("no-lessons").hidden = !none;
  byId("forget").disabled = !version; // A damaged file shows no faces, but can be forgotten.
  byId("teach").disabled = !canTeach;
});

function tile(face, lessons, version) {
  const src = `/staff/lessons/${face}.png?${version}`;
  const picture = lessons ? element("img", { src, alt: "", width: 96, height: 96 }) : element("i");
  const words = lessons ? count(lessons, "lesson") : "none";
  const kind = lessons < NEEDED ? "short" : null;
  return element("li", { class: kind }, element("b", {}, String(face)), picture, element("small", {}, words));
}

async function refresh() {
  const lessons = await get("/staff/api/lessons").catch(() => null);
  if (!lessons) return;
  showNotes(lessons.notes);
  if (byId("known-faces")) showFaces(lessons.faces, lessons.version, lessons.can_teach);
}

(async () => {
  for (;;) {
    if (!document.hidden) await refresh();
    await sleep(POLL_MS);
  }
})();
