// What outlasts a reload: games and pictures, in the browser's database. Nothing here leaves the device.

import { say } from "./dom.js";

const DATABASE = "flipkit 1"; // a release that keeps games in another form takes another name
const STORE = "kept";
const LIFE_MILLISECONDS = 30 * 24 * 3600 * 1000;

const inMemory = new Map(); // so that the page works in a browser that stores nothing
let isWarned = false;

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = reject;
});

async function transact(mode, use) {
  const transaction = (await database).transaction(STORE, mode, { durability: "relaxed" });
  const request = use(transaction.objectStore(STORE));
  await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
  return request.result;
}

// A key is the time at which it was made, so what is old is one range of keys.
export const newKey = () => Date.now() + Math.random();

export async function keep(key, value) {
  inMemory.set(key, value);
  await transact("readwrite", (store) => store.put(value, key)).catch(() => {
    if (!isWarned) say("This browser is not storing your game, so a reload would lose your presses.", true);
    isWarned = true;
  });
}

export const kept = async (key) =>
  inMemory.get(key) ?? (await transact("readonly", (store) => store.get(key)).catch(() => null));

transact("readwrite", (store) => store.delete(IDBKeyRange.upperBound(Date.now() - LIFE_MILLISECONDS))).catch(() => {});
