// Poll the daemon, and keep the status bar, the tree and the notices current.

import * as vscode from "vscode";
import type { Session, SessionList } from "../../wire";
import { request } from "./daemon";
import { revealTerminal } from "./terminal";
import { plain } from "./text";
import { type Node, SessionTree } from "./tree";

const INTERVAL = 1000;

/** The most urgent session of the innermost checkout that holds a workspace folder. */
function sessionHere(sessions: Session[]): Session | undefined {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => `${folder.uri.fsPath}/`);
  const here = sessions.filter(({ checkout, folded }) => !folded && folders.some((f) => f.startsWith(`${checkout}/`)));
  return here.sort((one, other) => (other.checkout?.length ?? 0) - (one.checkout?.length ?? 0))[0];
}

function showStatus(item: vscode.StatusBarItem, sessions: Session[]): void {
  const here = sessionHere(sessions);
  const others = sessions.filter((session) => session.needs && session !== here).length;
  const parts = [
    here && `${here.header[0]} ${here.row}`,
    others && `◆ ${others} ${others === 1 ? "needs" : "need"} you`,
  ];
  item.text = parts.filter(Boolean).join(" · ");
  item.tooltip = here ? plain(`${here.header}\n${here.goal?.text ?? ""}\n${here.now}`) : "Show the sessions";
  item.backgroundColor = others || here?.needs ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  if (item.text) item.show();
  else item.hide();
}

/** One notice for each new reason to need the person, and none for what was so at the start. */
class Notices {
  private waiting?: Set<string>;

  update(sessions: Session[]): void {
    const now = new Map(
      sessions.filter((one) => one.needs).map((one) => [`${one.id} ${one.since} ${one.needs?.kind}`, one]),
    );
    const wanted = vscode.workspace.getConfiguration("slated").get<boolean>("notify");
    for (const [key, session] of now) {
      if (wanted && this.waiting && !this.waiting.has(key)) void this.announce(session);
    }
    this.waiting = new Set(now.keys());
  }

  private async announce(session: Session): Promise<void> {
    const message = plain(`${session.project} needs you: ${session.now}`);
    if (await vscode.window.showWarningMessage(message, "Reveal Terminal")) await revealTerminal(session);
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const tree = new SessionTree();
  const notices = new Notices();
  const view = vscode.window.createTreeView("slated.sessions", { treeDataProvider: tree });
  const item = vscode.window.createStatusBarItem("slated.status", vscode.StatusBarAlignment.Left);
  item.name = "slated";
  item.command = "slated.sessions.focus";
  let sessions: Session[] = [];
  let etag: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  async function poll(): Promise<void> {
    const reply = await request<SessionList>("/v1/sessions", etag).catch(() => undefined);
    if (stopped) return;
    timer = setTimeout(poll, INTERVAL);
    if (reply?.etag === etag) return;
    etag = reply?.etag;
    sessions = reply?.value?.sessions ?? [];
    if (reply) notices.update(sessions);
    const waiting = sessions.filter((session) => session.needs).length;
    view.badge = { value: waiting, tooltip: `${waiting} need you` };
    tree.show(sessions);
    showStatus(item, sessions);
    void vscode.commands.executeCommand("setContext", "slated.connected", reply !== undefined);
  }

  async function reveal(node?: Node): Promise<void> {
    const session = node?.session ?? sessions.find((one) => one.needs) ?? sessionHere(sessions) ?? sessions[0];
    if (session) await revealTerminal(session);
    else void vscode.window.showInformationMessage("slated knows of no session.");
  }

  function stop(): void {
    stopped = true;
    clearTimeout(timer);
  }

  context.subscriptions.push(
    view,
    item,
    new vscode.Disposable(stop),
    vscode.commands.registerCommand("slated.revealTerminal", reveal),
    vscode.workspace.onDidChangeWorkspaceFolders(() => showStatus(item, sessions)),
  );
  void poll();
}
