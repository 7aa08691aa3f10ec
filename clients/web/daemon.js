// Signing in, asking, and keeping an answer fresh.

import { inTurn, whileAwake } from "./connections.js";

const KEY = "slated-token";
const PERIOD = 2000;
const RESTS = { quick: 4, slow: 10 }; // times as long as an answer took, so that a view takes a small share of a core
const LONGEST_REST = 60_000;

/** Says "change" when the stream reports one. */
export const news = new EventTarget();

export class SignedOut extends Error {
  message = "This browser is not signed in. Run `slatectl open`.";
}

/** @typedef {{ signal?: AbortSignal, token?: string, etag?: string | null }} Options */

/** A request that does not wait its turn. @param {string} route @param {Options} options */
export async function request(route, { signal, token, etag }) {
  const headers = new Headers({ Authorization: `Bearer ${token ?? localStorage.getItem(KEY)}` });
  if (etag) headers.set("If-None-Match", etag);
  const response = await fetch(route, { headers, signal, cache: "no-store" });
  if (response.status === 401) throw new SignedOut();
  if (response.status >= 400) throw new Error((await response.json()).error.message);
  return response;
}

/** @param {string} route */
function laneOf(route) {
  return /^\/v1\/(find|today|sessions\?all)/.test(route) ? "slow" : "quick";
}

/** Gives null if the `etag` still holds. @param {string} route @param {Options} options */
function ask(route, options) {
  const signal = AbortSignal.any([whileAwake(), options.signal ?? whileAwake()]);
  return inTurn(laneOf(route), signal, async () => {
    const response = await request(route, { ...options, signal });
    return response.status === 304 ? null : { answer: await response.json(), etag: response.headers.get("ETag") };
  });
}

/** @param {string} route @param {Options} options */
export async function get(route, options = {}) {
  return (await ask(route, options))?.answer;
}

/** A fault in words for the person. @param {Error} fault */
export function reasonOf(fault) {
  return fault instanceof TypeError ? "The daemon does not answer." : fault.message;
}

/**
 * Ask now, and again while the tab is visible: after each change in the stream, and every couple of seconds, since
 * files and the clock change without one. `onAnswer` hears only of an answer that differs, or that follows a fault.
 * A fault is a `SignedOut`, a `TypeError` if the daemon does not answer, or an `Error` with the daemon's message.
 * @template Answer
 * @param {string} route @param {(answer: Answer) => void} onAnswer @param {(fault: Error) => void} onFault
 */
export function keepFresh(route, onAnswer, onFault) {
  const stopper = new AbortController();
  const { signal } = stopper;
  /** @type {string | null} */
  let etag = null;
  let [timer, rested, isAsking, isOutdated] = [0, 0, false, false];

  /** @param {number} delay */
  function plan(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => document.hidden || refresh(), Math.max(delay, rested - performance.now()));
  }

  function soon() {
    if (isAsking) isOutdated = true;
    else plan(0);
  }

  async function refresh() {
    if (signal.aborted) return;
    if (isAsking) return soon();
    [isAsking, isOutdated] = [true, false];
    clearTimeout(timer);
    const began = performance.now();
    let tell = () => {};
    try {
      const changed = await ask(route, { signal, etag });
      if (changed) {
        etag = changed.etag;
        tell = () => onAnswer(changed.answer);
      }
    } catch (fault) {
      etag = null;
      const error = /** @type {Error} */ (fault);
      if (error.name !== "AbortError") tell = () => onFault(error);
    }
    if (signal.aborted) return;
    isAsking = false;
    rested = performance.now() + Math.min(LONGEST_REST, RESTS[laneOf(route)] * (performance.now() - began));
    plan(isOutdated ? 0 : PERIOD);
    tell();
  }

  news.addEventListener("change", soon, { signal });
  document.addEventListener("visibilitychange", soon, { signal });
  refresh();
  return { refresh, stop: () => stopper.abort() };
}

/** Trade the single-use ticket from `slatectl open` for the token, and take it out of the address bar. */
export async function signIn() {
  const ticket = /^#ticket=([\w-]+)(.*)$/.exec(location.hash);
  if (!ticket) return "none";
  history.replaceState(null, "", `#${ticket[2] || "/"}`);
  try {
    localStorage.setItem(KEY, (await get("/v1/token", { token: ticket[1] })).token);
    return "taken";
  } catch {
    return "spent"; // a token from before may still work, and the stream will say if not
  }
}
