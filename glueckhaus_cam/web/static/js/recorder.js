// The dialog in which a herald reads phrases one after another. A take is stored only once it was heard and kept.

import { Microphone, asWav, hasMicrophone } from "./microphone.js";
import { byId } from "./page.js";
import { upload } from "./upload.js";

const dialog = byId("recorder");
const MOST_SECONDS = Number(dialog.dataset.seconds);
const NO_MICROPHONE = "A browser lends its microphone only on the laptop itself. Here, give a sound file.";

let parts, place, onKept, microphone, take, heard;
let turn = 0; // Grows with each press, so that a slow answer to an earlier one is dropped.
let speakers, playing;

/** `kept` is given the page's new state after each recording. */
export function record(wanted, kept) {
  [parts, onKept] = [wanted, kept];
  dialog.showModal();
  goTo(0);
}

function goTo(next) {
  place = next;
  if (place >= parts.length) return dialog.close();
  const runsOn = /[.!?]$/.test(parts[place]) ? "" : " More words follow these, so keep your voice up.";
  byId("place").textContent = (parts.length > 1 ? `Phrase ${place + 1} of ${parts.length}.` : "") + runsOn;
  byId("to-read").textContent = parts[place];
  listen();
}

/** Runs one step. `stillWanted` throws if another step has begun meanwhile. */
async function step(work) {
  const mine = ++turn;
  const stillWanted = (value) => {
    if (mine !== turn) throw new Error("Another step has begun.");
    return value;
  };
  playing?.stop();
  microphone?.finish();
  try {
    await work(stillWanted);
  } catch (error) {
    if (mine === turn) show("", take ? ["keep", "replay", "again"] : hasMicrophone() ? ["again"] : [], error.message);
  }
}

function listen() {
  step(async (stillWanted) => {
    take = null;
    if (!hasMicrophone()) return show(NO_MICROPHONE, []);
    show("Opening the microphone…", []);
    if (!microphone) {
      const opened = await Microphone.open();
      if (microphone || !dialog.open) opened.close();
      else microphone = opened;
    }
    stillWanted();
    show("Read it aloud now.", ["finish"]);
    const file = await microphone.take(MOST_SECONDS, (level) => (byId("level").value = level));
    await playBack(stillWanted(file), stillWanted);
  });
}

async function playBack(file, stillWanted) {
  take = null;
  show("Trimming it…", []);
  const wav = await asWav(file, MOST_SECONDS);
  const { sound } = await upload("/staff/api/words/take", wav);
  speakers ??= new AudioContext();
  heard = stillWanted(await speakers.decodeAudioData(Uint8Array.from(atob(sound), (c) => c.charCodeAt(0)).buffer));
  take = wav;
  show("Does it sound right?", hasMicrophone() ? ["keep", "replay", "again"] : ["keep", "replay"]);
  replay();
}

function replay() {
  playing?.stop();
  playing = new AudioBufferSourceNode(speakers, { buffer: heard });
  playing.connect(speakers.destination);
  playing.start();
}

function keep() {
  step(async (stillWanted) => {
    show("Saving it…", []);
    onKept(await upload(`/staff/api/words/recording?${new URLSearchParams({ words: parts[place] })}`, take));
    goTo(stillWanted(place + 1));
  });
}

/** The first button has the focus, so the herald needs only the Enter key. */
function show(text, buttons, refusal = "") {
  byId("recorder-says").textContent = text;
  dialog.querySelector(".refusal").textContent = refusal;
  for (const id of ["finish", "keep", "replay", "again"]) byId(id).hidden = !buttons.includes(id);
  byId("skip").hidden = parts.length === 1;
  byId("level").hidden = !hasMicrophone();
  byId(buttons[0])?.focus();
}

byId("finish").onclick = () => microphone.finish();
byId("keep").onclick = keep;
byId("replay").onclick = replay;
byId("again").onclick = listen;
byId("skip").onclick = () => goTo(place + 1);
byId("close").onclick = () => dialog.close();
byId("sound-file").onclick = () => step(() => show("", hasMicrophone() ? ["again"] : []));
byId("sound-file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) step((stillWanted) => playBack(file, stillWanted));
};
dialog.onclose = () =>
  step(() => {
    microphone?.close();
    microphone = null;
  });
