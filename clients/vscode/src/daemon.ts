// Requests to the daemon's socket.

import { stat } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { homedir } from "node:os";
import { json, text } from "node:stream/consumers";
import { workspace } from "vscode";
import type { Diff } from "../../wire";

const TIMEOUT = 10_000;
const DIFF_TIMEOUT = 70_000; // the daemon waits a minute for git

/** The rule that every client shares. */
function socketPath(): string {
  const chosen = workspace.getConfiguration("slated").get<string>("socket") || process.env.SLATED_SOCKET;
  const usual = `${homedir()}/.local/state/slated/slated.sock`;
  return chosen || (Buffer.byteLength(usual) <= 100 ? usual : `/tmp/slated-${process.getuid?.()}/slated.sock`);
}

/** Rejects, in words for the person, where the daemon is down or refuses. */
async function ask(path: string, etag?: string, timeout = TIMEOUT): Promise<IncomingMessage> {
  const socket = socketPath();
  const down = (): never => {
    throw new Error("the daemon does not answer; start it with: slatectl service start");
  };
  if ((await stat(socket).catch(down)).uid !== process.getuid?.()) throw new Error(`${socket} belongs to another user`);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = etag ? { "If-None-Match": etag } : {};
    const options = { socketPath: socket, path, headers, agent: false, signal: AbortSignal.timeout(timeout) };
    get(options, resolve).on("error", reject);
  }).catch(down);
  if (response.statusCode === 200 || response.statusCode === 304) return response;
  const refusal = (await json(response).catch(() => undefined)) as { error?: { message: string } } | undefined;
  throw new Error(refusal?.error?.message ?? `the daemon answered ${response.statusCode}`);
}

/** `value` is missing where `etag` still holds. */
export async function request<T>(path: string, etag?: string): Promise<{ value?: T; etag?: string }> {
  const response = await ask(path, etag);
  if (response.statusCode === 200) return { value: (await json(response)) as T, etag: response.headers.etag };
  response.resume();
  return { etag };
}

function sessionRoute(id: string): string {
  return `/v1/sessions/${encodeURIComponent(id)}`;
}

export async function aboutSession<T>(id: string, view = ""): Promise<T | undefined> {
  return (await request<T>(sessionRoute(id) + view).catch(() => undefined))?.value;
}

/** What `slatectl show` prints. */
export async function sessionText(id: string): Promise<string> {
  return text(await ask(`${sessionRoute(id)}?format=text&width=80`));
}

const diffs = new Map<string, Promise<Diff>>();

/** The list of files, or one of them with its sides. An editor asks for both sides at once, and they share an answer. */
export function diffOf(id: string, turn: boolean, path?: string): Promise<Diff> {
  const route = `${sessionRoute(id)}/diff?turn=${Number(turn)}&${path ? `sides=${encodeURIComponent(path)}` : "stat=1"}`;
  const answer =
    diffs.get(route) ??
    ask(route, undefined, DIFF_TIMEOUT)
      .then((response) => json(response) as Promise<Diff>)
      .finally(() => diffs.delete(route));
  diffs.set(route, answer);
  return answer;
}
