// Runs flipkit in Pyodide, which is Python for the browser, and answers the questions that link.js sends.

import createPyodideModule from "./solver/pyodide.asm.js";
import { loadPyodide } from "./solver/pyodide.js";

const POLL_MILLISECONDS = 100;
const FOLDER = new URL("solver/", location).href;

async function fetched(name) {
  const response = await fetch(FOLDER + name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} gave error ${response.status}`);
  return response;
}

// The bytes of each file, by its name.
async function download(sizes) {
  const progress = { loaded: 0, total: Object.values(sizes).reduce((sum, size) => sum + size) };
  postMessage({ progress });
  async function bytesOf(name) {
    const [reader, chunks] = [(await fetched(name)).body.getReader(), []];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      chunks.push(chunk.value);
      progress.loaded += chunk.value.length;
      postMessage({ progress });
    }
    return new Blob(chunks).arrayBuffer();
  }
  return Object.fromEntries(await Promise.all(Object.keys(sizes).map(async (name) => [name, await bytesOf(name)])));
}

async function load() {
  const files = await download(await (await fetched("sizes.json")).json());
  // Pyodide fetches its own files, and is handed these. Not every host knows the type that it insists on.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(files[`${url}`.slice(FOLDER.length)], { headers });
  const pyodide = await loadPyodide({ indexURL: FOLDER, createPyodideModule });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(files["packages.zip"], "zip", { extractDir });
  for (const name in files) delete files[name]; // a phone needs the memory
  const { reply } = pyodide.pyimport("flipkit.page.site.replying");
  postMessage({ isReady: true });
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
  postMessage({ failure: `the solver could not be loaded (${message}); check your connection, and try again` }),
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
