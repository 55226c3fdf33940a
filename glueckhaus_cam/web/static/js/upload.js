// Sends one file as the body of a request, to a route that is marked with `takes_upload`.

import { NoAnswer } from "./page.js";

/**
 * Resolves to the route's JSON. `progress` is told the share that has been sent.
 * The size is checked here too: a browser that is refused while it still sends shows no reason.
 */
export function upload(url, file, { mostBytes = Infinity, progress = () => {} } = {}) {
  return new Promise((resolve, reject) => {
    if (file.size > mostBytes) {
      throw new Error(`${file.name} is larger than ${Math.round(mostBytes / 1e6)} MB. Send a smaller one.`);
    }
    const address = new URL(url, location.href);
    address.searchParams.set("name", file.name ?? "The file");
    const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress.
    request.open("POST", address);
    request.responseType = "json";
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = (event) => progress(event.loaded / event.total);
    request.onerror = () => reject(new NoAnswer());
    request.onload = () => {
      if (request.status === 401) location.assign(`/staff/sign-in?next=${encodeURIComponent(location.pathname)}`);
      if (request.status < 300) resolve(request.response);
      else reject(new Error(request.response?.error ?? `The table could not take ${file.name}. Try again.`));
    };
    request.send(file);
  });
}
