// What every page needs: making elements, sending a request, showing a message.

const TOAST_MS = 6000;
const ANSWER_MS = 8000; // Longer than the server ever holds a request.

/** Strings among the children become text, so a name can never become markup. */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

export const byId = (id) => document.getElementById(id);

/** No answer came, so the request may or may not have arrived. */
export class NoAnswer extends Error {
  constructor() {
    super("The table does not answer. Check the Wi-Fi, then try again.");
  }
}

export function get(url) {
  return ask(url, {});
}

export function post(url, body = {}) {
  return ask(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

async function ask(url, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), ANSWER_MS);
  let response, answer;
  try {
    response = await fetch(url, { ...options, signal: patience.signal });
    answer = await response.json();
  } catch {
    throw new NoAnswer();
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 401) location.assign(`/staff/sign-in?next=${encodeURIComponent(location.pathname)}`);
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status, answer });
  return answer;
}

let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}
