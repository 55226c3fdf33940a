// Waits for what takes long: a job, or a restart of the table. Both show in the `progress()` macro of parts.html.

import { sleep } from "./follow.js";
import { NoAnswer, byId, get, post } from "./page.js";

const POLL_MS = 300;
const RESTART_MS = 90_000; // A Pi that has not answered for this long needs a look.

/** Shows `text`, and a bar that is filled to `share` or else only moves. With no text, it hides both. */
export function showProgress(text, share = null, stop = null) {
  const bar = byId("job").querySelector("progress");
  byId("job").hidden = !text;
  if (byId("job-text").textContent !== (text ?? "")) byId("job-text").textContent = text;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  byId("job-stop").hidden = !stop;
  byId("job-stop").onclick = stop;
}

/** Resolves to the result of the `Job` at this address, or to null if none has run. Its problem is thrown. */
export async function followJob(url) {
  try {
    for (;;) {
      const job = await get(url).catch(unlessNoAnswer);
      if (job?.problem) throw new Error(job.problem);
      if (job && !job.running) return job.result;
      if (job) showProgress(job.text, job.share, () => post(`${url}/stop`));
      await sleep(POLL_MS);
    }
  } finally {
    showProgress(null);
  }
}

/** Takes the answer of a route that used the `Restarter`, and resolves once the table runs again. */
export async function restarted({ run }) {
  showProgress("Applying this. The game is kept.");
  try {
    for (let heard = Date.now(); Date.now() - heard < RESTART_MS; await sleep(POLL_MS)) {
      const table = await get("/staff/api/restart").catch(unlessNoAnswer);
      if (!table) continue;
      heard = Date.now();
      if (table.waits_for.length) showProgress(`This applies once “${table.waits_for[0]}” has ended.`);
      if (table.run === run) continue;
      if (table.problem) throw new Error(table.problem);
      return;
    }
    throw new NoAnswer();
  } finally {
    showProgress(null);
  }
}

function unlessNoAnswer(error) {
  if (!(error instanceof NoAnswer)) throw error;
}
