// Text that the server does not have yet. It stays in this browser, under its owner's name, until it does.

import { session } from "./api.js";

const PREFIX = "rung.unsaved ";
const GUEST = "guest";
const TAB = Math.random().toString(36).slice(2); // so that two tabs never overwrite each other
const owner = session.user ? session.identity : GUEST;

/** Functions that resolve once an editor's text is saved. */
export const savers = new Set();

/** Gives the savers a moment. Whatever they do not manage stays here. */
export function saveAll() {
  const patience = new Promise((resolve) => setTimeout(resolve, 1500));
  return Promise.race([Promise.all([...savers].map((save) => save())), patience]);
}

export function remember(step, draft) {
  withStorage((storage) => storage.setItem(ownKey(step), JSON.stringify({ ...draft, at: Date.now() })));
}

export function forget(step) {
  withStorage((storage) => storage.removeItem(ownKey(step)));
}

/** Takes over the newest text that any tab has left for this step. Older ones wait for the next visit. */
export function takeOver(step) {
  return withStorage((storage) => {
    const left = keysOfMine(storage, `${step} `).map((key) => ({ key, ...JSON.parse(storage.getItem(key)) }));
    const newest = left.sort((a, b) => a.at - b.at).pop();
    if (newest) storage.removeItem(newest.key);
    return newest;
  });
}

export function forgetMine() {
  withStorage((storage) => {
    for (const key of keysOfMine(storage, "")) storage.removeItem(key);
  });
}

function ownKey(step) {
  return `${PREFIX}${owner} ${step} ${TAB}`;
}

/** A guest's text follows them into an account. */
function keysOfMine(storage, start) {
  return Object.keys(storage).filter((key) => [owner, GUEST].some((name) => key.startsWith(`${PREFIX}${name} ${start}`)));
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // storage is full or turned off; the text still goes to the server
  }
}
