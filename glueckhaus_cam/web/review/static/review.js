// The second tap of a double tap lands on the next page. Its verdict buttons therefore start disabled.
const DOUBLE_TAP_MS = 700;

setTimeout(() => {
  for (const held of document.querySelectorAll("[data-held]")) held.disabled = false;
}, DOUBLE_TAP_MS);

document.querySelector("#print")?.addEventListener("click", () => window.print());
document.querySelector("#queue-event select")?.addEventListener("change", ({ target }) => target.form.submit());
