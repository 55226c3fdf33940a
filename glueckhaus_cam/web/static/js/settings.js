// The settings page. Only what was changed here is sent, so a change made on another phone stays.

import { restarted } from "./job.js";
import { byId, post, toast } from "./page.js";

const SAVED = "settings saved"; // In sessionStorage, for the page that loads afterwards.
const form = byId("settings");
const fields = [...form.querySelectorAll("[name]")];
const atFirst = new Map(fields.map((field) => [field, JSON.stringify(valueOf(field))]));
const changed = () => fields.filter((field) => JSON.stringify(valueOf(field)) !== atFirst.get(field));

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if ("list" in field.dataset) return field.value.split(/[\s,;]+/).filter(Boolean);
  return field.value === "" && "optional" in field.dataset ? null : field.value;
}

form.oninput = () => (byId("save").disabled = changed().length === 0);

// A browser cannot point at a wrong field that is folded away.
form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

form.onsubmit = async (event) => {
  event.preventDefault();
  const changes = {};
  for (const field of changed()) {
    const [section, key] = field.name.split(".");
    changes[section] = { ...changes[section], [key]: valueOf(field) };
  }
  byId("save").disabled = byId("refusal").hidden = true;
  try {
    await restarted(await post("/staff/api/settings", changes));
    sessionStorage.setItem(SAVED, "yes");
    location.reload();
  } catch (error) {
    byId("refusal").textContent = error.message;
    byId("save").disabled = byId("refusal").hidden = false;
  }
};

byId("new-pin").onsubmit = async (event) => {
  event.preventDefault();
  const outcome = byId("pin-outcome");
  try {
    const { pin } = await post("/staff/api/pin", { pin: event.target.pin.value });
    event.target.reset();
    byId("phones-pin").textContent = pin;
    outcome.textContent = `The PIN is now ${pin}. Print the volunteer’s card again.`;
    outcome.className = "";
  } catch (error) {
    outcome.textContent = error.message;
    outcome.className = "warning";
  }
};

if (sessionStorage.getItem(SAVED)) toast("Saved. The table runs with the new settings.");
sessionStorage.removeItem(SAVED);
