// The display's texts in the table's language. A staff page carries no translations, so there they stay English.

const { wording, texts = {}, forms } = JSON.parse(document.getElementById("translations")?.textContent ?? "{}");

const fill = (template, values) => template.replace(/\{(\w+)\}/g, (whole, key) => values[key] ?? whole);

export function gettext(english, values = {}) {
  return fill(texts[english]?.[0] ?? english, values);
}

export function ngettext(singular, plural, count, values = {}) {
  const form = forms ? forms[count < 100 ? count : 100 + (count % 100)] : Number(count !== 1);
  return fill((texts[singular] ?? [singular, plural])[form] ?? plural, { count, ...values });
}

/** The language or the coins' name may change while the display is up. */
export function followWording(latest) {
  if (latest !== wording) location.reload();
}
