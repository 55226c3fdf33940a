// Sends a backup to the table and follows its unpacking, or confirms a restore and waits for the table to return.

import { followJob, restarted, showProgress } from "/static/js/job.js";
import { byId, post } from "/static/js/page.js";
import { upload } from "/static/js/upload.js";

const chooser = byId("backup");
const restore = byId("restore");

/** Holds the control while the work runs, and then goes to the address that the work gives. */
async function attempt(control, work) {
  control.disabled = true;
  byId("refusal").hidden = true;
  try {
    location.assign(await work());
  } catch (error) {
    showProgress(null);
    Object.assign(byId("refusal"), { textContent: error.message, hidden: false });
    control.disabled = false;
  }
}

const unpacked = () => followJob(`${chooser.dataset.address}/job`);

async function send() {
  const [file] = chooser.files;
  chooser.value = ""; // So that the same file can be chosen again.
  const progress = (share) => showProgress(`Sending ${file.name}…`, share);
  await upload(chooser.dataset.address, file, { mostBytes: Number(chooser.dataset.mostBytes), progress });
  return unpacked();
}

async function confirm() {
  await restarted(await post("/staff/backups/api/restore", { backup: restore.value }));
  return `?done=${restore.value}`;
}

chooser?.addEventListener("change", () => chooser.files.length && attempt(chooser, send));
if (chooser && "running" in chooser.dataset) attempt(chooser, unpacked);
else if (chooser?.files.length) attempt(chooser, send); // It was chosen before this script had loaded.
restore?.addEventListener("click", () => attempt(restore.closest("fieldset"), confirm));
