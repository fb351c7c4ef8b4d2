// Tells a learner who waits for a run where they are in the queue.

import { call } from "./api.js";
import { gettext } from "./messages.js";

const FIRST_MS = 1500;
const LONGEST_MS = 15000;
const MS_PER_PLACE = 100; // asking takes time from the runs, so those far back ask seldom

/** `show` gets a sentence, or nothing once their code runs. Returns a function that stops the asking. */
export function followPlace(show) {
  const stopping = new AbortController();
  const { signal } = stopping;
  let timer = setTimeout(ask, FIRST_MS);

  async function ask() {
    const reply = await call("GET", "/api/queue", undefined, { signal }).catch(() => null);
    if (!reply || signal.aborted) return;
    const { place } = reply;
    if (place !== null) show(place === 1 ? gettext("You are next.") : place && gettext("You are number %(place)s in the queue.", { place }));
    timer = setTimeout(ask, Math.min(LONGEST_MS, FIRST_MS + MS_PER_PLACE * place));
  }

  return () => {
    clearTimeout(timer);
    stopping.abort();
  };
}
