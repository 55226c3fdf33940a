// Sends a command so that it happens once, however often it is tapped or has to be sent, and only to the game that
// was on the screen.

import { sleep } from "./follow.js";
import { NoAnswer, byId, post, toast } from "./page.js";
import { noteOwnCommand, seenState } from "./seen.js";

const TRIES = 3; // Later than this it is only asked about: a command that arrives minutes late may do harm.
const RETRY_MS = 500;
const SLOW_MS = 1500;
const DOUBLE_TAP_MS = 500;
const UNANSWERED = "unanswered"; // In sessionStorage, so that the page still finds out after a reload.

const underWay = new Set();
const slow = new Set();
const ignoring = new Map();

/**
 * Resolves to whether the table took it. `what` names it to the user if its answer is lost.
 * A form gives the revision that it was filled in for, as `seen`.
 */
export async function send(url, fields = {}, options = {}) {
  const { what = "Your last tap", refused = showRefusal, seen = seenState()?.revision } = options;
  const tap = JSON.stringify([url, fields]);
  if (underWay.has(tap)) return false;
  if (slow.size > 0) {
    refused(new Error("Wait until the table has answered, then try again."));
    return false;
  }
  underWay.add(tap);
  ignoreTaps();
  showDelivery("");
  const sent = { id: freshId(), what };
  noteOwnCommand(sent.id);
  try {
    return await whileWaiting(sent, deliver(url, { ...fields, seen }, sent));
  } catch (error) {
    refused(error);
    return false;
  } finally {
    underWay.delete(tap);
  }
}

export const command = (name, fields, options) => send(`/staff/api/${name}`, fields, options);

/** It is meant for the game as it was when the question was put, however long the answer takes. */
export function ifSure(question, name, fields) {
  const seen = seenState().revision;
  if (confirm(question)) command(name, fields, { seen });
}

/** For a moment after the page changes, a tap would land on whatever has just moved under the finger. */
export function ignoreTaps(part = document.querySelector("main")) {
  part.classList.add("tapped");
  clearTimeout(ignoring.get(part));
  ignoring.set(
    part,
    setTimeout(() => part.classList.remove("tapped"), DOUBLE_TAP_MS),
  );
}

/** Each try carries the same id and revision, so the table refuses a repeat, and one that a roll has overtaken. */
async function deliver(url, fields, sent) {
  for (let tries = 0; tries < TRIES; tries += 1) {
    try {
      await post(url, { ...fields, id: sent.id });
      return tries > 0 ? tell(sent, true) : true;
    } catch (error) {
      if (error.answer?.done) return tell(sent, true);
      if (!isUnsettled(error, tries)) throw error;
      await sleep(RETRY_MS);
    }
  }
  return findOut(sent);
}

async function findOut(sent) {
  for (;;) {
    const answer = await post("/staff/api/outcome", { id: sent.id }).catch(() => null);
    if (answer) return tell(sent, answer.done);
    await sleep(2 * RETRY_MS);
  }
}

const showRefusal = (error) => toast(error.message);

/** A table too busy for a later try may be busy with the first. */
const isUnsettled = (error, tries) =>
  error instanceof NoAnswer || error.answer?.pending || (tries > 0 && error.status === 503);

function tell({ what }, done) {
  const outcome = done ? "reached the table, and counts once." : "did not count. Do it again if it is still wanted.";
  showDelivery(`${what} ${outcome}`, done);
  return done;
}

/** Until the outcome is known, nothing else may be sent: it might be the same thing again. */
async function whileWaiting(sent, outcome) {
  sessionStorage.setItem(UNANSWERED, JSON.stringify(sent));
  const timer = setTimeout(() => {
    slow.add(sent);
    document.body.classList.add("waiting");
    showDelivery(`${sent.what} has no answer yet. Do not repeat it: this phone will find out whether it counts.`);
  }, SLOW_MS);
  try {
    return await outcome;
  } finally {
    clearTimeout(timer);
    sessionStorage.removeItem(UNANSWERED);
    slow.delete(sent);
    document.body.classList.toggle("waiting", slow.size > 0);
    if (slow.size === 0 && !byId("delivery").dataset.settled) showDelivery("");
  }
}

function showDelivery(text, done) {
  const notice = byId("delivery");
  notice.textContent = text;
  notice.hidden = !text;
  notice.dataset.settled = done ?? "";
}

byId("delivery").onclick = () => slow.size === 0 && showDelivery("");

const unanswered = JSON.parse(sessionStorage.getItem(UNANSWERED));
if (unanswered) whileWaiting(unanswered, findOut(unanswered));

// crypto.randomUUID needs HTTPS, which a hotspot cannot have.
function freshId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
