// Try your dice: sends the files one by one, shows what was read, and takes the owner's corrections.

import { onChange, sleep } from "./follow.js";
import { followJob, showProgress } from "./job.js";
import { byId, element, get, post, svg, toast } from "./page.js";
import { upload } from "./upload.js";
import { count, die } from "./words.js";

const API = "/staff/api/trial";
const POLL_MS = 1000; // Another phone may add pictures.
const CLOSE_UP = 2; // Die widths.
const OUTCOMES = { right: "Read surely", asked: "In doubt: the table would ask", wrong: "Misread" };

const waiting = [];
const drawn = new Map(); // Each picture's item, so that a tap on one does not load the others again.
let working = false;
let changes = 0;
let newest = null;

for (const field of [byId("files"), byId("snap")]) {
  field.onchange = () => {
    add(field.files);
    field.value = "";
  };
}
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  add(event.dataTransfer.files);
};
byId("checked").onclick = () => change("checked", { picture: newest }).then(() => byId("verdict").scrollIntoView());
byId("clear").onclick = () => {
  waiting.length = 0;
  byId("notes").replaceChildren();
  change("clear");
};
byId("teach").onclick = () => {
  scrollTo(0, 0);
  work(() => post(`${API}/teach`));
};

function add(files) {
  waiting.push(...files);
  if (!working && waiting.length) work(sendNext);
}

function sendNext() {
  const file = waiting.shift();
  const progress = (share) => showProgress(`Sending ${file.name}…`, share);
  byId("queue").textContent = `${count(waiting.length, "more file")} to go.`;
  byId("queue").hidden = waiting.length === 0;
  return upload(`${API}/files`, file, { mostBytes: Number(byId("files").dataset.mostBytes), progress });
}

/** Starts a job and waits for it, and then for one for each file that waits. One bad file stops no other. */
async function work(start) {
  if (working) return;
  working = true;
  byId("notes").replaceChildren();
  for (let next = start; next; next = waiting.length ? sendNext : null) {
    try {
      await next();
      note(await followJob(`${API}/job`));
    } catch (error) {
      showProgress(null);
      note([error.message], "warning");
    }
  }
  working = false;
  await refresh();
}

byId("job-stop").addEventListener("click", () => {
  waiting.length = 0;
  byId("queue").hidden = true;
});

function note(texts, kind = null) {
  const shown = [...byId("notes").children].map((line) => line.textContent);
  const fresh = (texts ?? []).filter((text) => !shown.includes(text));
  byId("notes").append(...fresh.map((text) => element("p", { class: kind }, text)));
}

async function change(name, fields) {
  changes += 1;
  await post(`${API}/${name}`, fields).catch((error) => toast(error.message));
  changes += 1;
  await refresh();
}

async function refresh() {
  const before = changes;
  const trial = await get(API).catch(() => null);
  if (!trial || before !== changes) return;
  showPictures(trial.pictures);
  showVerdict(trial.verdict);
  byId("checked").disabled = byId("teach").disabled = working || trial.busy;
  if (trial.busy && !working) work(() => {});
}

const showPictures = onChange((pictures) => {
  newest = pictures.at(-1)?.number ?? null;
  byId("check").hidden = pictures.length === 0;
  const items = new Map(pictures.map((picture) => [JSON.stringify(picture), picture]));
  for (const key of drawn.keys()) if (!items.has(key)) drawn.delete(key);
  for (const [key, picture] of items) if (!drawn.has(key)) drawn.set(key, item(picture));
  byId("pictures").replaceChildren(...[...items.keys()].map((key) => drawn.get(key)));
});

const showVerdict = onChange((verdict) => {
  byId("verdict").hidden = !verdict;
  byId("checked").hidden = Boolean(verdict);
  if (!verdict) return;
  byId("verdict").classList.toggle("good", verdict.kind === "good");
  byId("verdict-words").replaceChildren(element("h2", {}, verdict.title), ...verdict.lines.map((line) => element("p", {}, line)));
  byId("teach").hidden = verdict.kind !== "lessons";
  byId("onward").hidden = verdict.kind !== "good";
});

function item(picture) {
  const { number, size, dice, missed, outcome } = picture;
  const rings = dice.map((seen, index) =>
    svg("circle", { cx: seen.x, cy: seen.y, r: seen.size, onclick: () => askFace(picture, index) }),
  );
  const buttons = [...dice, ...missed.map((face) => ({ face }))].map((seen, index) => dieButton(picture, seen, index));
  const small = (text, onclick) => element("button", { class: "small", onclick }, text);
  return element(
    "li",
    { class: "stack" },
    svg("svg", { class: "whole", viewBox: `0 0 ${size[0]} ${size[1]}`, "aria-hidden": true }, image(picture), rings),
    element("b", { class: outcome }, dice.length ? OUTCOMES[outcome] : "No dice were found"),
    element("div", { class: "row" }, buttons),
    element(
      "div",
      { class: "row" },
      small("A die was missed", () => askFace(picture, buttons.length)),
      small("Remove", () => change("remove", { picture: number })),
    ),
  );
}

function dieButton(picture, seen, index) {
  const kind = seen.face !== seen.read ? "corrected" : seen.sure ? "" : "doubt";
  const label = `Die ${index + 1}: ${seen.face ?? "no die"}. Change it`;
  const attributes = { class: `read ${kind}`, "aria-label": label, onclick: () => askFace(picture, index) };
  return element("button", attributes, seen.size ? closeUp(picture, seen) : "Missed", seen.face ? die(seen.face) : "No die");
}

const image = ({ number, size }) => svg("image", { href: `/staff/trial/${number}.jpg`, width: size[0], height: size[1] });

function closeUp(picture, { x, y, size }) {
  const side = CLOSE_UP * size;
  return svg("svg", { viewBox: `${x - side / 2} ${y - side / 2} ${side} ${side}`, "aria-hidden": true }, image(picture));
}

function askFace(picture, index) {
  const dialog = byId("face");
  const seen = picture.dice[index];
  byId("face-close-up").replaceChildren(...(seen ? [closeUp(picture, seen)] : []));
  dialog.returnValue = "";
  dialog.onclose = () => {
    const face = Number(dialog.returnValue) || null;
    if (dialog.returnValue) change("correct", { picture: picture.number, die: index, face });
  };
  dialog.showModal();
}

(async () => {
  for (;;) {
    if (!document.hidden) await refresh();
    await sleep(POLL_MS);
  }
})();
