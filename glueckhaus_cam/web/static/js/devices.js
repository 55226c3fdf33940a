// Choosing the camera by its picture, and saying whether the table has lights and buttons.

import { followJob, restarted } from "./job.js";
import { byId, element, post } from "./page.js";

const JOB = "/staff/api/cameras/job";
const NAMED = "webcam:";

let choosing = false;

function showProblem(text) {
  byId("problem").textContent = text ?? "";
  byId("problem").hidden = !text;
  if (text) byId("problem").scrollIntoView({ block: "nearest" });
}

async function choose(changes, next = location.pathname) {
  if (choosing) return;
  choosing = true;
  showProblem(null);
  scrollTo(0, 0);
  try {
    await post(`${JOB}/stop`); // The table restarts only when no camera is being looked through.
    await restarted(await post("/staff/api/settings", changes));
    location.assign(next);
  } catch (error) {
    showProblem(error.message);
  } finally {
    choosing = false;
  }
}

function tile({ source, name, picture, problem, in_use: inUse }, index) {
  const view = picture
    ? element("img", { src: `data:image/jpeg;base64,${picture}`, alt: "" })
    : element("small", { id: `problem-${index}` }, problem);
  const attributes = {
    "aria-label": name,
    "aria-pressed": String(inUse),
    "aria-describedby": view.id || null,
    onclick: () => choose({ camera: { source } }, "/staff/camera"),
  };
  return element("button", attributes, view, inUse ? `${name} (in use)` : name);
}

async function look() {
  byId("look").disabled = true;
  showProblem(null);
  try {
    await post("/staff/api/cameras/look");
    const cameras = (await followJob(JOB)) ?? [];
    const chosen = byId("cameras").dataset.chosen;
    byId("cameras").replaceChildren(...cameras.map(tile));
    byId("no-cameras").hidden = cameras.length > 0;
    if (chosen.startsWith(NAMED) && !cameras.some(({ source }) => source.toLowerCase() === chosen.toLowerCase())) {
      showProblem(`The chosen camera, “${chosen.slice(NAMED.length)}”, is not plugged in.`);
    }
  } catch (error) {
    if (!choosing) showProblem(error.message);
  } finally {
    byId("look").disabled = false;
  }
}

for (const button of document.querySelectorAll("[data-changes]")) {
  button.onclick = () => choose(JSON.parse(button.dataset.changes), button.dataset.next);
}
byId("look").onclick = look;
look();
