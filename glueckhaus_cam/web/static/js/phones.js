// The switch that lets phones join.

import { sleep } from "./follow.js";
import { byId, get, post } from "./page.js";

const URL = "/staff/api/phones";
const POLL_MS = 200;
const TRIES = 50;
const toggle = byId("phones-switch"); // A Pi has none.
let phones;

function show(problem = "") {
  if (toggle) Object.assign(toggle, { checked: phones.on, disabled: false });
  byId("phones-off").hidden = phones.on;
  byId("phones-on").hidden = !(phones.on && phones.has_network);
  byId("phones-code").src = phones.qr_code;
  byId("phones-address").textContent = phones.address;
  byId("phones-pin").textContent = phones.pin;
  if (phones.on && !phones.has_network) problem ||= "This computer is on no network. Join a Wi-Fi, then load this page again.";
  byId("phones-problem").textContent = problem;
  byId("phones-problem").hidden = !problem;
}

async function turn(on) {
  const shutsThisOut = !on && !phones.from_here;
  if (shutsThisOut && !confirm("This page will lose the table too. Only the laptop can turn it on again.")) return;
  toggle.disabled = true;
  await post(URL, { on });
  if (shutsThisOut) {
    phones.on = false;
    throw new Error("Phones are shut out. Go on at the laptop: its starter opens the table.");
  }
  for (let tries = 0; phones.on !== on; tries += 1) {
    if (tries === TRIES) throw new Error("That did not take effect. Start the table again.");
    await sleep(POLL_MS);
    phones = await get(URL).catch(() => phones);
  }
}

phones = await get(URL);
show();
if (toggle) toggle.onchange = () => turn(toggle.checked).then(show, (error) => show(error.message));
