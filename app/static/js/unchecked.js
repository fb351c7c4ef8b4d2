// Small things that the server never stores, kept across a reload: a quiz answer before its check, and Run's input.

import { OwnStorage } from "./storage.js";

export const storage = new OwnStorage("rung.unchecked");

/** `before` is what the page would open with otherwise. The value is of use only for as long as that stays the same. */
export function remember(step, value, before) {
  storage.removeAll(...names(step));
  if (!isSame(value, before)) storage.set(names(step)[0], { value, before });
}

export function recall(step, before) {
  const entry = storage.find(...names(step)).at(-1);
  return entry && isSame(entry.before, before) ? entry.value : before;
}

export function isSame(one, other) {
  return JSON.stringify(one ?? null) === JSON.stringify(other ?? null);
}

function names({ apis, state }) {
  return apis.map((api) => `${api} ${state.kind};`);
}
