// Answers a browser's requests from the version of the site that page/offline.js has stored.
//
// The home page says which version to use. It comes from the host if that answers soon, so a visitor gets an upgrade at
// once. Every other file is in a folder that is named after its content, so a stored one is never out of date.

const HOME = registration.scope;
const IN_A_VERSION = /^(page|solver)-[0-9a-f]+\//;
const PATIENCE_MILLISECONDS = 3000;

const stored = (url) => caches.match(url, { cacheName: "flipkit", ignoreVary: true }).catch(() => undefined);

async function homePage(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const whole = await stored(HOME);
  if (!whole) return fresh;
  return Promise.race([
    fresh.then((response) => (response.status < 500 ? response : whole)).catch(() => whole),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, whole)),
  ]);
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(HOME)) return;
  const [name] = request.url.slice(HOME.length).split(/[?#]/);
  if (request.mode === "navigate" && ["", "index.html"].includes(name)) event.respondWith(homePage(request));
  else if (IN_A_VERSION.test(name)) event.respondWith(stored(request.url).then((kept) => kept ?? fetch(request)));
});
