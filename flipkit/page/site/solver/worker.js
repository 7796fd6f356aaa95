// Runs flipkit in Pyodide, which is Python for the browser, and answers the questions that link.js sends.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const POLL_MILLISECONDS = 100;
const FOLDER = new URL("./", location).href;

async function fetched(name) {
  const response = await fetch(FOLDER + name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} gave error ${response.status}`);
  return response;
}

// Each file as a blob, by its name.
async function download(sizes) {
  const progress = { loaded: 0, total: Object.values(sizes).reduce((sum, size) => sum + size) };
  postMessage({ progress });
  async function blobOf(name) {
    const [reader, chunks] = [(await fetched(name)).body.getReader(), []];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      chunks.push(chunk.value);
      progress.loaded += chunk.value.length;
      postMessage({ progress });
    }
    return new Blob(chunks);
  }
  return Object.fromEntries(await Promise.all(Object.keys(sizes).map(async (name) => [name, await blobOf(name)])));
}

// Keeps the files for offline.js, which would otherwise have to download them again.
async function store(files) {
  const cache = await caches.open("flipkit");
  for (const [name, blob] of files)
    if (!(await cache.match(FOLDER + name))) await cache.put(FOLDER + name, new Response(blob));
}

async function load() {
  const files = await download(await (await fetched("sizes.json")).json());
  // Pyodide fetches its own files, and is handed these. Not every host knows the type that it insists on.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(files[`${url}`.slice(FOLDER.length)], { headers });
  const pyodide = await loadPyodide({ indexURL: FOLDER, createPyodideModule });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(await files["packages.zip"].arrayBuffer(), "zip", { extractDir });
  const { reply } = pyodide.pyimport("flipkit.page.site.replying");
  postMessage({ isReady: true });
  // The files have now been seen to work, so no broken download is kept.
  store(Object.entries(files)).then(() => postMessage({ isStored: true }), console.info);
  for (const name in files) delete files[name]; // a phone needs the memory
  return reply;
}

// A function that says whether the flag has been revoked. Looking takes a millisecond, so it seldom does.
function watcher(flag) {
  let [isRevoked, lookedAt] = [false, performance.now()];
  return () => {
    if (isRevoked || performance.now() - lookedAt < POLL_MILLISECONDS) return isRevoked;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", flag, false);
      request.send();
      isRevoked = request.status !== 200;
    } catch {
      isRevoked = true;
    }
    lookedAt = performance.now();
    return isRevoked;
  };
}

const loading = load().catch(({ message }) =>
  postMessage({
    failure: `the solver could not be loaded (${message}); check your connection, and try again or reload`,
  }),
);

onmessage = async ({ data: { action, body, flag } }) => {
  const reply = await loading;
  try {
    if (reply) postMessage({ answer: reply(action, body, watcher(flag)) });
  } catch (error) {
    console.error(error);
    postMessage({ failure: "flipkit stopped in this browser, perhaps for lack of memory; try flipkit solve instead" });
  }
};
