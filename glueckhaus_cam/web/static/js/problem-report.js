// Report a problem: starts the recording, waits for it, and offers the file.

import { followJob } from "./job.js";
import { byId, element, get, post } from "./page.js";

const API = "/staff/api/report";

byId("record").onclick = () => follow(() => post(`${API}/start`));
byId("delete").onclick = () => post(`${API}/delete`).then(show, complain);

async function follow(start) {
  byId("record").disabled = byId("ready").hidden = true;
  warn([]);
  try {
    await start();
    warn((await followJob(`${API}/job`)) ?? []);
  } catch (error) {
    complain(error);
  }
  byId("record").disabled = false;
  await get(API).then(show, complain);
}

function show({ bytes, busy }) {
  byId("ready").hidden = bytes === null;
  byId("download").textContent = `Download it (${Math.ceil(bytes / 1e6)} MB)`;
  if (busy) follow(() => {});
}

function complain(error) {
  warn([error.message]);
}

function warn(texts) {
  byId("notes").replaceChildren(...texts.map((text) => element("p", { class: "warning" }, text)));
}

get(API).then(show, complain);
