// The group's own rules, on the form that starts a game: saving them under a name, choosing and deleting them.

import { byId, element, post, toast } from "./page.js";
import { ignoreTaps } from "./send.js";

/** `choice` gives what the form holds, and `apply` fills it in. Returns a function that marks those in the form. */
export function savedRules(saved, choice, apply) {
  async function change(action, fields) {
    saved = (await post(`/staff/api/rules/${action}`, fields)).saved;
    list();
    ignoreTaps(byId("saved"));
  }

  async function save(replace = false) {
    const name = byId("rules-name").value;
    try {
      await change("save", { ...choice(), name, replace });
      toast(`Saved as ${name}. The table's menu has them too.`);
    } catch (error) {
      if (error.status !== 409) toast(error.message);
      else if (confirm(`Other rules are saved as ${name}. Replace them?`)) save(true);
    }
  }

  function remove(name) {
    if (confirm(`Delete the saved rules ${name}?`)) change("delete", { name }).catch((error) => toast(error.message));
  }

  function isChosen(rules) {
    const now = choice();
    return now.rules === rules.name && Object.entries(now.changes).every(([key, value]) => `${rules[key]}` === `${value}`);
  }

  function row({ name, rules }) {
    const choose = () => {
      byId("rules-name").value = name;
      apply(rules);
    };
    const cross = { type: "button", class: "small", "aria-label": `Delete ${name}`, onclick: () => remove(name) };
    const button = { type: "button", "aria-pressed": isChosen(rules), onclick: choose };
    return element("li", {}, element("button", button, element("bdi", {}, name)), element("button", cross, "×"));
  }

  function show() {
    const rows = byId("saved").querySelectorAll("[aria-pressed]");
    saved.forEach(({ rules }, place) => rows[place].setAttribute("aria-pressed", isChosen(rules)));
  }

  function list() {
    byId("saved").replaceChildren(...saved.map(row));
    byId("saved-rules").hidden = saved.length === 0;
  }

  list();
  byId("save-rules").onclick = () => save();
  byId("rules-name").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    save();
  };
  return show;
}
