// The one rule for typed code: it is put here first, and leaves only when the server has confirmed that it has it.
// An entry is either a tab's draft of a step, or a text that was set aside. Its name begins with the address it goes to.

import { call, isConflict, Refusal } from "./api.js";
import { OwnStorage } from "./storage.js";

const TAB = uniqueName(); // so that two tabs never overwrite each other
const SAVING_PATIENCE_MS = 1500;

export const storage = new OwnStorage("rung.unsaved");

/** Functions that resolve once an editor's text is saved. */
export const savers = new Set();

addEventListener("beforeunload", (event) => storage.isLasting || event.preventDefault());

/** Gives the savers a moment. Whatever they do not manage stays here. */
export function saveAll() {
  const patience = new Promise((resolve) => setTimeout(resolve, SAVING_PATIENCE_MS));
  return Promise.race([Promise.all([...savers].map((save) => save())), patience]);
}

export function rememberDraft(api, draft) {
  storage.set(`${api}/draft ${TAB}`, draft);
}

export function forgetDraft(api) {
  storage.removeAll(`${api}/draft ${TAB}`);
}

export function setAside(api, code) {
  if (code.trim()) storage.set(`${api}/history ${uniqueName()}`, { code });
}

/** `apis` are a step's address and its former ones. */
export function textsSetAside(apis) {
  return storage.find(...apis.map((api) => `${api}/history `));
}

/** Makes the newest draft that any tab has left for a step this tab's own, and sets the older ones aside. */
export function takeOverDraft(apis) {
  const left = storage.find(...apis.map((api) => `${api}/draft `));
  if (!left.length) return null;
  const { code, revision, sent } = left.at(-1);
  rememberDraft(apis[0], { code, revision, sent });
  for (const older of left) if (older.code !== code) setAside(apis[0], older.code);
  for (const entry of left) storage.remove(entry);
  return { code, revision, sent };
}

/** What the server refuses stays here. A draft that meets a newer one counts as sent, because History takes it. */
export async function send(entries, options) {
  for (const entry of entries) {
    const [url] = entry.name.split(" ");
    try {
      await call(url.endsWith("/draft") ? "PUT" : "POST", url, { code: entry.code, revision: entry.revision }, options);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!isConflict(error)) continue;
    }
    storage.remove(entry);
  }
}

function uniqueName() {
  return Math.random().toString(36).slice(2);
}
