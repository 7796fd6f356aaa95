// The way to flipkit on a site: a message to the worker in which it runs.
//
// The worker answers one question at a time, and hears no message while it works. So each question goes with a flag:
// the address of an empty blob, which the worker tries to read several times a second. Revoking it stops a search.

import { $ } from "./dom.js";
import { storeForOffline } from "./offline.js";

const PREPARED = ["gallery", "first"]; // these answers are files, so the picker need not wait for the worker
const SEARCHES = ["solve", "working", "level", "pars"]; // these give way to other questions, and then begin again
const STALL_MILLISECONDS = 10_000;

const waiting = [];
let running = null;
let stalling = null; // the timer that runs while the solver is on its way
let worker = start();

export async function send(action, body, signal) {
  if (PREPARED.includes(action)) return prepared(action);
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const question = { action, body, signal, resolve, isSearch: SEARCHES.includes(action) };
    signal?.addEventListener("abort", () => {
      if (running?.question === question) stop();
      reject(signal.reason);
    });
    waiting.push(question);
    if (running?.question.isSearch) stop();
    askNext();
  });
}

const prepared = (action) =>
  fetch(new URL(`${action}.json`, import.meta.url), { signal: AbortSignal.timeout(2 * STALL_MILLISECONDS) })
    .then((response) => response.json())
    .catch(() => ({ error: "a part of this page could not be loaded; check your connection, and reload" }));

// Quick questions go in their order. Of the searches, the latest is the one that the player is waiting for.
function askNext() {
  if (running || !waiting.length) return;
  const quick = waiting.findIndex(({ isSearch }) => !isSearch);
  const [question] = waiting.splice(quick, 1); // the last, if none is quick
  if (question.signal?.aborted) return askNext();
  running = { question, flag: URL.createObjectURL(new Blob()), isStopped: false };
  worker ??= start();
  post(running);
}

const post = ({ question: { action, body }, flag }) => worker.postMessage({ action, body, flag });

function stop() {
  running.isStopped = true;
  URL.revokeObjectURL(running.flag);
}

function finish(answer) {
  const { question, flag, isStopped } = running;
  URL.revokeObjectURL(flag);
  running = null;
  if (isStopped) waiting.unshift(question);
  else question.resolve(answer);
  askNext();
}

// A worker that has failed is replaced at the next question.
function fail(error) {
  worker.terminate();
  showLoading(null);
  const questions = [running?.question, ...waiting.splice(0)];
  worker = running = null;
  for (const question of questions) question?.resolve({ error });
}

// With no words, the notice goes.
function showLoading(words, isDownloading = false) {
  clearTimeout(stalling);
  if (isDownloading) stalling = setTimeout(showStall, STALL_MILLISECONDS);
  $("loading").hidden = !words;
  $("loaded").textContent = words;
  $("retry").hidden = true;
}

// The download goes on meanwhile, and may yet pick up.
function showStall() {
  showLoading("The solver's download has stalled.");
  $("retry").hidden = false;
}

function showProgress({ loaded, total }) {
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  if (loaded < total) showLoading(`Loading the solver: ${megabytes(loaded)} of ${megabytes(total)} MB.`, true);
  else showLoading("Starting the solver…");
  Object.assign($("loading").querySelector("progress"), { max: total, value: loaded });
}

function start() {
  const started = new Worker("solver/worker.js", { type: "module" }); // the build gives that folder its whole name
  showLoading("Loading the solver.", true);
  started.onerror = () =>
    fail("the solver could not be started; check your connection and reload, or try a newer browser");
  started.onmessage = ({ data: { progress, isReady, isStored, answer, failure } }) => {
    if (progress) showProgress(progress);
    if (isReady) showLoading(null);
    if (isStored) storeForOffline().catch(console.info);
    if (answer) finish(JSON.parse(answer));
    if (failure) fail(failure);
  };
  return started;
}

$("retry").addEventListener("click", () => {
  worker.terminate();
  worker = start();
  if (running) post(running);
});
