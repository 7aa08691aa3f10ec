// The event stream. The tab that holds a lock reads it, and passes it on to the others.

/** @import { Changes, SessionList } from "../wire" */
import { whileAwake } from "./connections.js";
import { news, request, SignedOut } from "./daemon.js";

/** @typedef {"signed-out" | "disconnected"} Loss */
/** @typedef {{ name: "snapshot", data: SessionList } | { name: "lost", data: Loss }} State */
/** @typedef {State | { name: "changes", data: Changes } | { name: "heartbeat" }} Report */
/** @typedef {{ name: "join" | "ping" } | (Report & { reader: string })} Message */

const SILENCE = 40_000; // the daemon sends a heartbeat every 15 s
const RETRY = 1000;
const PATIENCE = 3000; // with the reading tab: a ping after this much quiet, and its lock is taken after as much again

/** @param {ReadableStream<BufferSource>} body @returns {AsyncGenerator<Report>} */
async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (buffer + read.value).split("\n\n");
    buffer = blocks.pop() ?? "";
    for (const block of blocks) {
      const [name, data] = block.split("\n").map((line) => line.slice(line.indexOf(" ") + 1));
      yield/** @type {Report} */ ({ name, data: JSON.parse(data) });
    }
  }
}

/** Read one connection to its end. @param {AbortSignal} signal @param {(report: Report) => void} tell @returns {Promise<Loss>} */
async function connect(signal, tell) {
  const stop = new AbortController();
  let watchdog = setTimeout(() => stop.abort(), SILENCE);
  try {
    const { body } = await request("/v1/events", { signal: AbortSignal.any([signal, stop.signal]) });
    for await (const report of events(/** @type {ReadableStream<BufferSource>} */ (body))) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stop.abort(), SILENCE);
      tell(report);
    }
  } catch (error) {
    if (error instanceof SignedOut) return "signed-out";
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
  return "disconnected";
}

/** A session that has not changed stays the same object. @param {SessionList} list @param {Changes} changes */
function changed(list, { changed, order, warnings }) {
  const known = new Map([...list.sessions, ...changed].map((session) => [session.id, session]));
  return { sessions: order.flatMap((id) => known.get(id) ?? []), warnings };
}

/** Follow the list for ever. @param {(list: SessionList) => void} onList @param {(loss: Loss) => void} onLost */
export function follow(onList, onLost) {
  const [channel, self] = [new BroadcastChannel("stream"), crypto.randomUUID()];
  /** @type {State | undefined} */
  let state;
  let source = ""; // the tab that `state` is from
  let heard = ""; // the tab that spoke last
  let claim = new AbortController();
  let [isReader, doubt, retryNow] = [false, 0, () => {}];

  /** @param {Message} message */
  const post = (message) => channel.postMessage(message);

  /** @param {Report} report @param {string} reader */
  function take(report, reader) {
    if (report.name === "snapshot" || report.name === "lost") [state, source] = [report, reader];
    else if (report.name !== "changes" || reader !== source || state?.name !== "snapshot") return;
    else state = { name: "snapshot", data: changed(state.data, report.data) };
    if (state.name === "lost") return onLost(state.data);
    onList(state.data);
    news.dispatchEvent(new Event("change"));
  }

  /** @param {Report} report */
  function tell(report) {
    post({ ...report, reader: self });
    take(report, self);
  }

  /** @param {AbortSignal} signal */
  async function read(signal) {
    isReader = true;
    signal.addEventListener("abort", () => retryNow());
    clearTimeout(doubt);
    while (!signal.aborted) {
      const loss = await connect(signal, tell);
      if (signal.aborted) return;
      tell({ name: "lost", data: loss });
      await new Promise((resolve) => {
        retryNow = () => resolve(null);
        setTimeout(retryNow, RETRY);
      });
    }
  }

  /** Wait for the lock, or take it from a tab that has stopped answering. @param {boolean} steal */
  function queue(steal) {
    claim.abort();
    claim = new AbortController();
    const signal = AbortSignal.any([claim.signal, whileAwake()]);
    isReader = false;
    trust();
    navigator.locks
      .request("stream", steal ? { steal } : { signal }, () => read(signal))
      .catch(() => signal.aborted || queue(false));
  }

  function trust() {
    clearTimeout(doubt);
    doubt = setTimeout(() => {
      post({ name: heard === source ? "ping" : "join" });
      doubt = setTimeout(() => queue(true), PATIENCE);
    }, PATIENCE);
  }

  function join() {
    source = "";
    queue(false);
    post({ name: "join" });
  }

  channel.onmessage = (/** @type {MessageEvent<Message>} */ { data: message }) => {
    if ("reader" in message) {
      if (isReader) return;
      heard = message.reader;
      trust();
      take(message, heard);
      if (message.name === "changes" && heard !== source) post({ name: "join" });
    } else if (isReader) {
      retryNow(); // a hidden tab's timers are slow, and the other may have just signed in
      const isKnown = message.name === "join" && source === self;
      post({ ...(isKnown && state?.name === "snapshot" ? state : { name: "heartbeat" }), reader: self });
    }
  };
  document.addEventListener("resume", join);
  join();
}
