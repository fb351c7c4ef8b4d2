// Calls the API. Trouble with the server or the network is waited out; it is never the learner's to deal with.

import { gettext } from "./messages.js";

export const session = JSON.parse(document.body.dataset.session);

const PASSING_TROUBLE = [502, 503, 504];
const RECEIPT = "Rung-Receipt";
const LONGEST_PAUSE_MS = 4000;
const KEEPALIVE_LENGTH = 15000; // browsers refuse larger requests that may outlive the page

export class Refusal extends Error {
  constructor(status, reply) {
    super(reply.error ?? gettext("Something went wrong on our side. Your work is not at fault."));
    this.status = status;
    this.reply = reply;
  }
}

/** Whether a draft was refused because the server has a newer one. */
export function isConflict(error) {
  return error instanceof Refusal && "revision" in error.reply;
}

/** The browser is no longer signed in as the learner that this page was made for. */
export class NotTheSameLearner extends Error {}

/** `onWait` hears that a try has failed and another will follow. `signal` gives up. */
export async function call(method, url, body, { signal, onWait } = {}) {
  let renewed = false;
  const headers = {};
  for (let pause = 250; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const answer = await tryOnce(method, url, body, signal, headers);
    if (answer?.ok) return answer.reply;
    if (answer && (renewed || !(answer.status === 401 || answer.reply.csrf))) {
      throw new Refusal(answer.status, answer.reply);
    }
    if (answer) {
      renewed = await renewToken(signal);
      if (renewed) continue;
    }
    onWait?.();
    // The random share keeps a whole class from coming back in step.
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
  }
}

/** Null if it is worth trying again. `headers` then takes the receipt that says when the first try arrived. */
async function tryOnce(method, url, body, signal, headers = {}) {
  const text = body && JSON.stringify(body);
  try {
    const response = await fetch(url, {
      method,
      signal,
      body: text,
      headers: {
        ...headers,
        "Content-Type": "application/json",
        "X-CSRFToken": session.csrf_token,
        "Rung-Identity": session.identity,
      },
      keepalive: method === "PUT" && text.length < KEEPALIVE_LENGTH,
    });
    if (response.headers.has(RECEIPT)) headers[RECEIPT] = response.headers.get(RECEIPT);
    if (PASSING_TROUBLE.includes(response.status)) return null;
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return { ok: response.ok && isJson, status: response.status, reply: isJson ? await response.json() : {} };
  } catch (error) {
    if (signal?.aborted) throw error;
    return null;
  }
}

/** The page takes a new token only for the same learner, so an old tab never writes as the next person. */
async function renewToken(signal) {
  const answer = await tryOnce("GET", "/api/session", undefined, signal);
  if (!answer?.ok) return false;
  if (answer.reply.identity !== session.identity) throw new NotTheSameLearner();
  session.csrf_token = answer.reply.csrf_token;
  return true;
}
