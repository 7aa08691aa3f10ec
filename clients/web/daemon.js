// Signing in, asking, and following the event stream.

/** @import { Changes, Session, SessionList } from "../wire" */

const KEY = "slated-token";
const SILENCE = 40_000; // the daemon sends a heartbeat every 15 s
const RETRY = 1000;

export class SignedOut extends Error {}

/** @param {string} route @param {{ signal?: AbortSignal, token?: string }} options */
async function request(route, { signal, token } = {}) {
  const headers = { Authorization: `Bearer ${token ?? localStorage.getItem(KEY)}` };
  const response = await fetch(route, { headers, signal });
  if (response.status === 401) throw new SignedOut();
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

/** @param {string} route */
export async function get(route) {
  return (await request(route)).json();
}

/** Trade the single-use ticket from `slatectl open` for the token, and take it out of the address bar. */
export async function signIn() {
  const ticket = /^#ticket=([\w-]+)(.*)$/.exec(location.hash);
  if (!ticket) return;
  history.replaceState(null, "", `#${ticket[2] || "/"}`);
  try {
    localStorage.setItem(KEY, (await (await request("/v1/token", { token: ticket[1] })).json()).token);
  } catch {
    // It was used or has expired. A token from before may still work, and the stream will say if not.
  }
}

/** @param {ReadableStream<BufferSource>} body @returns {AsyncGenerator<[string, unknown]>} */
async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (buffer + read.value).split("\n\n");
    buffer = blocks.pop() ?? "";
    for (const block of blocks) {
      const [name, data] = block.split("\n");
      yield [name.slice("event: ".length), JSON.parse(data.slice("data: ".length))];
    }
  }
}

/**
 * Follow the list for ever. A session that has not changed stays the same object.
 * @param {(list: SessionList) => void} onList @param {(reason: unknown) => void} onLost
 */
export async function follow(onList, onLost) {
  /** @type {Map<string, Session>} */
  let known = new Map();
  for (;;) {
    const stop = new AbortController();
    let watchdog = setTimeout(() => stop.abort(), SILENCE);
    try {
      const { body } = await request("/v1/events", { signal: stop.signal });
      for await (const [name, data] of events(/** @type {ReadableStream<BufferSource>} */ (body))) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => stop.abort(), SILENCE);
        if (name !== "snapshot" && name !== "changes") continue;
        const news = /** @type {SessionList | Changes} */ (data);
        for (const session of "order" in news ? news.changed : []) known.set(session.id, session);
        const sessions = "order" in news ? news.order.flatMap((id) => known.get(id) ?? []) : news.sessions;
        known = new Map(sessions.map((session) => [session.id, session]));
        onList({ sessions, warnings: news.warnings });
      }
      onLost(null);
    } catch (error) {
      onLost(error);
    }
    clearTimeout(watchdog);
    stop.abort();
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
}
