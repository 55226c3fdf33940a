// The words page. It is drawn from the state that every change answers with.

import { followJob } from "./job.js";
import { byId, element, get, post, toast } from "./page.js";
import { record } from "./recorder.js";

const API = "/staff/api/words";
const ORIGINS = { recorded: "your voice", made: "Piper", shipped: "as shipped", espeak: "robot voice" };
const { characters: MOST_CHARACTERS, calls: MOST_CALLS } = byId("lines").dataset;

const player = new Audio();
const rows = new Map(); // By key. A row is drawn again only if its line changed, so that typing elsewhere is kept.
let state, origins;
let lastChange = Promise.resolve();

const phrases = (count) => `${count} ${count === 1 ? "phrase" : "phrases"}`;
const withOrigin = (parts, origin) => parts.filter((part) => origins.get(part) === origin);
const isUnrecorded = (part) => origins.get(part) !== "recorded";
const button = (label, onclick) => element("button", { type: "button", class: "small", onclick }, label);
const badge = (text, kind = "") => element("span", { class: `badge ${kind}` }, text);

function hear(...parts) {
  player.src = `${API}/sound.wav?${new URLSearchParams(parts.map((part) => ["words", part]))}`;
  player.play().catch(() => {}); // It rejects whenever the next sound cuts in.
}

/** One at a time, so that an earlier change's answer is never drawn over a later one's. */
function change(path, body) {
  const send = async () => draw(await post(`${API}/${path}`, body));
  return (lastChange = lastChange.then(send, send));
}

const tell = (error) => toast(error.message);

/** A refusal stays beside the form, with all that was typed. */
async function inForm(form, work) {
  const refusal = form.querySelector(".refusal");
  refusal.textContent = "";
  await work().catch((error) => (refusal.textContent = error.message));
}

function onSubmit(form, work) {
  form.onsubmit = (event) => {
    event.preventDefault();
    inForm(form, () => work(form.elements));
  };
  return form;
}

function draw(latest) {
  state = latest;
  origins = new Map(state.parts);
  const all = [...origins.keys()];
  const [own, main, robot] = [withOrigin(all, "recorded"), withOrigin(state.main, "recorded"), withOrigin(all, "espeak")];
  byId("recorded").textContent =
    `Recorded: ${main.length} of the ${state.main.length} phrases of every roll, ` +
    `and ${own.length - main.length} of the other ${all.length - state.main.length}.`;
  byId("record-all").disabled = own.length === all.length;
  byId("record-all").textContent = main.length < state.main.length ? "Record, one after another" : "Record the others";
  const fate = state.has_espeak ? "spoken by espeak-ng, a robot voice" : "silent, since espeak-ng is not installed";
  byId("robot").textContent = robot.length
    ? `${robot.length} of ${phrases(all.length)} will be ${fate}.`
    : `Every phrase has a natural voice. Only typed names are ${fate}.`;
  byId("problem").hidden = !state.problem;
  byId("problem-text").textContent = [state.problem, ...(state.damaged ?? []).map((part) => `“${part}”`)].join(" ");
  byId("damaged").hidden = !state.damaged;
  byId("spellings").replaceChildren(...state.spellings.map(spelling));
  const teams = { key: "teams", example: state.teams.join(" "), texts: [], parts: state.teams };
  for (const line of [...state.lines, teams]) drawLine(line);
}

function spelling([name, said]) {
  const remove = () => change("spelling", { name, said: "" }).catch(tell);
  const words = element("span", {}, element("bdi", { class: "player" }, name), `: “${said}”`);
  return element("li", {}, words, button("Hear", () => hear(`${said}.`)), button("Remove", remove));
}

function drawLine(line) {
  if (!rows.has(line.key)) {
    const details = element("details", { class: "line", id: line.key, ontoggle: () => drawLine(rows.get(line.key).line) });
    details.append(element("summary"), element("div", { class: "stack" }, element("form"), element("ul")));
    rows.set(line.key, { details });
    byId("lines").append(details);
  }
  const row = Object.assign(rows.get(line.key), { line });
  const [own, robot] = ["recorded", "espeak"].map((origin) => withOrigin(line.parts, origin).length);
  const badges = [
    line.reworded && badge("reworded"),
    own > 0 && badge(own < line.parts.length ? `your voice: ${own} of ${line.parts.length}` : "your voice"),
    robot > 0 && badge(ORIGINS.espeak, "espeak"),
  ];
  row.details.querySelector("summary").replaceChildren(line.example, ...badges.filter(Boolean));
  if (!row.details.open) return;
  row.details.querySelector("ul").replaceWith(element("ul", { class: "parts" }, line.parts.map(partRow)));
  const texts = JSON.stringify(line.texts);
  if (line.texts.length && texts !== row.texts) row.details.querySelector("form").replaceWith(wordsForm(line));
  row.texts = texts;
}

function partRow(words) {
  const origin = origins.get(words) ?? "espeak";
  const remove = () => confirm(`Remove your recording of “${words}”?`) && change("remove-recording", { words }).catch(tell);
  return element(
    "li",
    {},
    element("span", {}, `${words} `, badge(ORIGINS[origin], origin)),
    origin === "recorded" && button("Remove", remove),
    button("Hear", () => hear(words)),
    button("Record", () => record([words], draw)),
  );
}

function wordsForm({ key, kind, texts, reworded }) {
  const shown = kind === "calls" && texts.length < MOST_CALLS ? [...texts, ""] : texts;
  const label = (place) => {
    if (kind === "calls") return place < texts.length ? `Call ${place + 1}` : "One more call";
    return kind === "plural" ? (place ? "For more" : "For one") : "The words";
  };
  const fields = shown.map((value, place) =>
    element("label", { class: "field" }, label(place), element("input", { value, maxlength: MOST_CHARACTERS })),
  );
  const save = async (typed) => {
    await change("line", { key, texts: typed });
    const { texts: saved, parts, example_parts: example } = rows.get(key).line;
    const added = kind === "calls" ? parts[saved.findIndex((text) => !texts.includes(text))] : null;
    hear(...(added ? [added] : example));
  };
  const form = element(
    "form",
    { class: "stack" },
    fields,
    kind === "calls" && element("p", { class: "note" }, "They take turns. Keep each short, with its number. Empty one to remove it."),
    texts.join().includes("{") && element("p", { class: "note" }, "The table fills in what stands in {curly brackets}."),
    element("p", { class: "refusal warning", role: "alert" }),
    element(
      "div",
      { class: "row" },
      element("button", { class: "primary small" }, "Save and hear"),
      reworded && button("Put back", () => inForm(form, () => save([]))),
    ),
  );
  return onSubmit(form, () => save(fields.map((field) => field.control.value)));
}

async function followMaking() {
  try {
    const made = await followJob(`${API}/job`);
    if (made !== null) toast(made ? `Piper made ${phrases(made)}.` : "There was nothing left to make.");
  } finally {
    draw(await get(API));
  }
}

onSubmit(byId("natural"), async ({ voice }) => {
  await post(`${API}/make`, { voice: voice.value });
  await followMaking();
});
onSubmit(byId("coins"), async ({ coin }) => {
  await change("coin", { name: coin.value });
  toast(state.lines[0].example);
});
onSubmit(byId("spelling"), async ({ player: name, said }) => {
  await change("spelling", { name: name.value, said: said.value });
  hear(`${said.value}.`);
  byId("spelling").reset();
});
byId("record-all").onclick = () => {
  const [main, all] = [state.main, [...origins.keys()]].map((parts) => parts.filter(isUnrecorded));
  record(main.length ? main : all, draw);
};
byId("record-damaged").onclick = () => record(state.damaged, draw);
byId("forget-damaged").onclick = () => change("forget-damaged").catch(tell);
byId("find").oninput = ({ target }) => {
  for (const { details, line } of rows.values()) {
    const words = [line.example, ...line.parts].join(" ").toLowerCase();
    details.hidden = !words.includes(target.value.trim().toLowerCase());
  }
};

try {
  draw(await get(API));
  byId("coins").elements.coin.value = state.coin;
  byId("natural").elements.voice?.setAttribute("value", state.piper_voice);
  if ((await get(`${API}/job`)).running) inForm(byId("natural"), followMaking);
} catch (error) {
  tell(error);
}
