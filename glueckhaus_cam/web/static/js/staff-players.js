// The roster: turns, seats, joining, leaving and loans.

import { onChange } from "./follow.js";
import { gameForm } from "./game-form.js";
import { byId, element } from "./page.js";
import { command, ifSure } from "./send.js";
import { STATUS, count, debts } from "./words.js";

const loanForm = gameForm(byId("loan"));
let state;

byId("join").onsubmit = async (event) => {
  event.preventDefault();
  const form = event.target;
  if (await command("join", { name: form.elements.player.value })) form.reset();
};

byId("lend").onclick = () => {
  const { lender, borrower } = byId("loan-form").elements;
  const richestFirst = state.players.filter(isSeated).sort((one, other) => other.purse - one.purse);
  for (const list of [lender, borrower])
    list.replaceChildren(...richestFirst.map(({ name }) => new Option(name, name)));
  borrower.selectedIndex = richestFirst.length - 1;
  byId("loan-kind").hidden = !state.rules.loans;
  byId("loan-form").elements.gift.checked = !state.rules.loans;
  loanForm.open();
};

byId("loan-form").onsubmit = (event) => {
  event.preventDefault();
  const { lender, borrower, coins, gift } = event.target.elements;
  const loan = { lender: lender.value, borrower: borrower.value, coins: coins.valueAsNumber, gift: gift.checked };
  loanForm.send("lend", loan);
};

const isSeated = (player) => player.status !== "next-game";

function moveUp(name) {
  const names = state.players.filter(isSeated).map((player) => player.name);
  const seat = names.indexOf(name);
  names.splice(seat - 1, 2, name, names[seat - 1]);
  command("reseat", { names });
}

function remove(player) {
  const { name } = player;
  const owed = debts(state.loans.filter(({ lender, borrower }) => [lender, borrower].includes(name)));
  const purse = isSeated(player) && `${name} would take ${count(player.purse, "coin")} away.`;
  const question = [purse, owed && `${owed} That would be forgotten.`, `Take ${name} out of the game?`];
  ifSure(question.filter(Boolean).join(" "), "leave", { name });
}

function row(player, seat, turn) {
  const { name } = player;
  const remark = [isSeated(player) && count(player.purse, "coin"), STATUS[player.status]].filter(Boolean).join(", ");
  const give = { class: "player", "aria-pressed": name === turn, onclick: () => command("give-turn", { name }) };
  const up = element("button", { "aria-label": `Seat ${name} earlier`, onclick: () => moveUp(name) }, "↑");
  up.disabled = seat === 0 || !isSeated(player);
  return element(
    "li",
    {},
    element("button", give, element("bdi", {}, name), element("small", {}, remark)),
    up,
    element("button", { "aria-label": `Remove ${name}`, onclick: () => remove(player) }, "×"),
  );
}

const showRoster = onChange((players, turn) => {
  byId("roster").replaceChildren(...players.map((player, seat) => row(player, seat, turn)));
});

export function showPlayers(next) {
  state = next;
  showRoster(state.players, state.turn);
  byId("with-roster").hidden = state.walk_up;
  byId("walk-up").hidden = !state.walk_up;
  byId("lend").textContent = state.rules.loans ? "Lend coins" : "Give coins";
  byId("lend").disabled = state.players.filter(isSeated).length < 2;
  byId("loans").textContent = debts(state.loans);
}
