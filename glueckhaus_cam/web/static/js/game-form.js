// A dialog that changes the game. It is meant for the game as it was when it opened, until staff have checked it again.

import { latestState, onState } from "./seen.js";
import { command, ignoreTaps } from "./send.js";

export function gameForm(dialog) {
  const notice = dialog.querySelector(".changed");
  let seen;

  function show(refusal = "") {
    seen = latestState().revision;
    notice.hidden = true;
    dialog.querySelector(".refusal").textContent = refusal;
    if (!dialog.open) dialog.showModal();
  }

  /** It comes back with all that was typed. */
  function refused(error) {
    show(error.status === 409 ? `${error.message} The table said: “${latestState().words}”` : error.message);
    ignoreTaps(dialog);
  }

  onState((state) => {
    notice.hidden = state.revision === seen;
    notice.querySelector("q").textContent = state.words;
  });
  notice.querySelector("button").onclick = () => show();
  dialog.querySelector(".cancel").onclick = () => dialog.close();

  return {
    open: () => show(),
    send(name, fields) {
      dialog.close();
      command(name, fields, { seen, refused });
    },
  };
}
