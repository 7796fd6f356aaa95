// Stores this version of the site in the browser, where service-worker.js finds it when the host is out of reach.
//
// The home page is stored after all that it needs, and only then is the version before it dropped. So whenever this is
// cut short, the stored home page is that of one whole version.

import { $ } from "./dom.js";

const FOLDER = new URL("./", import.meta.url).href;
const HOME = new URL("../", FOLDER).href;
const IN_A_VERSION = /^(page|solver)-[0-9a-f]+\//;

// Call it once the worker has stored its own downloads. It fails where the browser stores nothing, or is offline.
export async function storeForOffline() {
  await navigator.serviceWorker.register(`${HOME}service-worker.js`);
  const cache = await caches.open("flipkit"); // every site on this host shares it
  const names = ["files.json", ...(await (await fetch(`${FOLDER}files.json`)).json())];
  const files = names.map((name) => new URL(name, FOLDER).href);
  const held = (await cache.keys()).map(({ url }) => url);
  for (const url of files.filter((url) => !held.includes(url))) {
    const response = await fetch(url); // some hosts answer for a missing file with a page of HTML
    if (!response.ok || response.headers.get("Content-Type")?.startsWith("text/html")) return;
    await cache.put(url, response);
  }
  const html = await (await fetch(HOME, { cache: "no-cache" })).text();
  if (!html.includes(FOLDER.slice(HOME.length))) return; // the host has moved on to another version
  await cache.put(HOME, new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  const isOutdated = (url) => url.startsWith(HOME) && IN_A_VERSION.test(url.slice(HOME.length)) && !files.includes(url);
  await Promise.all(held.filter(isOutdated).map((url) => cache.delete(url, { ignoreVary: true })));
  await navigator.serviceWorker.ready;
  $("offline").hidden = false;
}
