// Requests to the daemon's socket.

import { stat } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { homedir } from "node:os";
import { json } from "node:stream/consumers";
import { workspace } from "vscode";

const TIMEOUT = 10_000;

/** The rule that every client shares. */
function socketPath(): string {
  const chosen = workspace.getConfiguration("slated").get<string>("socket") || process.env.SLATED_SOCKET;
  const usual = `${homedir()}/.local/state/slated/slated.sock`;
  return chosen || (Buffer.byteLength(usual) <= 100 ? usual : `/tmp/slated-${process.getuid?.()}/slated.sock`);
}

/** `value` is missing where `etag` still holds. Rejects where the daemon is down or refuses. */
export async function request<T>(path: string, etag?: string): Promise<{ value?: T; etag?: string }> {
  const socket = socketPath();
  if ((await stat(socket)).uid !== process.getuid?.()) throw new Error(`${socket} belongs to another user`);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = etag ? { "If-None-Match": etag } : {};
    get({ socketPath: socket, path, headers, agent: false, signal: AbortSignal.timeout(TIMEOUT) }, resolve).on(
      "error",
      reject,
    );
  });
  if (response.statusCode === 200) return { value: (await json(response)) as T, etag: response.headers.etag };
  response.resume();
  if (response.statusCode === 304) return { etag };
  throw new Error(`the daemon answered ${response.statusCode}`);
}

export async function aboutSession<T>(id: string, view = ""): Promise<T | undefined> {
  const route = `/v1/sessions/${encodeURIComponent(id)}${view}`;
  return (await request<T>(route).catch(() => undefined))?.value;
}
