// Sends a command so that it happens once, however often it is tapped or has to be sent.

import { sleep } from "./follow.js";
import { NoAnswer, post, toast } from "./page.js";

const TRIES = 3;
const RETRY_MS = 500;
const DOUBLE_TAP_MS = 500;

const underWay = new Set();

/** Resolves to whether the table took it; a refusal is shown. */
export async function send(url, fields = {}) {
  const tap = JSON.stringify([url, fields]);
  if (underWay.has(tap)) return false;
  underWay.add(tap);
  ignoreSecondTap();
  try {
    await deliver(url, { ...fields, id: freshId() });
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  } finally {
    underWay.delete(tap);
  }
}

export const command = (name, fields) => send(`/staff/api/${name}`, fields);

/** The table answers faster than a finger lifts, so a second tap would land on whatever has moved under it. */
function ignoreSecondTap() {
  document.body.classList.add("tapped");
  setTimeout(() => document.body.classList.remove("tapped"), DOUBLE_TAP_MS);
}

/** Each try carries the same id, so the table refuses one that it already has. */
async function deliver(url, body) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await post(url, body);
    } catch (error) {
      if (!(error instanceof NoAnswer) || tries === TRIES) throw error;
      await sleep(RETRY_MS);
    }
  }
}

// crypto.randomUUID needs HTTPS, which a hotspot cannot have.
function freshId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
