// The browser's storage, divided by owner, so that one person's text never shows on the next person's page.

import { session } from "./api.js";

const GUEST = "guest";
const owner = session?.user ? session.identity : GUEST;

export class OwnStorage {
  #prefix;
  /** What the browser would not take, because its storage is full or turned off. */
  #inMemory = new Map();
  #isClosed = false;

  constructor(prefix) {
    this.#prefix = prefix;
  }

  /** Whether everything here would outlive the page. */
  get isLasting() {
    return this.#inMemory.size === 0;
  }

  set(name, value) {
    if (this.#isClosed) return;
    const key = this.#key(owner, name);
    const text = JSON.stringify({ ...value, at: Date.now() });
    this.#inMemory.set(key, text);
    withStorage((storage) => {
      storage.setItem(key, text);
      this.#inMemory.delete(key);
    });
  }

  /** The entries whose names begin with any of `starts`, oldest first. A guest's follow them into an account. */
  find(...starts) {
    const keys = new Set([...(withStorage(Object.keys) ?? []), ...this.#inMemory.keys()]);
    const beginnings = [owner, GUEST].flatMap((someone) => starts.map((start) => this.#key(someone, start)));
    return [...keys]
      .filter((key) => beginnings.some((beginning) => key.startsWith(beginning)))
      .map((key) => ({ key, text: this.#read(key) }))
      .filter(({ text }) => text)
      .map((entry) => ({ ...JSON.parse(entry.text), ...entry, name: entry.key.split(" ").slice(2).join(" ") }))
      .sort((a, b) => a.at - b.at);
  }

  /** Takes an entry from `find`. If a tab has written to it since, it stays. */
  remove({ key, text }) {
    if (this.#read(key) !== text) return;
    this.#inMemory.delete(key);
    withStorage((storage) => storage.removeItem(key));
  }

  removeAll(...starts) {
    for (const entry of this.find(...starts)) this.remove(entry);
  }

  /** After a sign-out, a request that is still under way must not write anything back. */
  close() {
    this.#isClosed = true;
  }

  #key(someone, name) {
    return `${this.#prefix} ${someone} ${name}`;
  }

  #read(key) {
    return this.#inMemory.get(key) ?? withStorage((storage) => storage.getItem(key));
  }
}

export function forgetOwner(identity) {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.split(" ")[1] === identity) storage.removeItem(key);
  });
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
