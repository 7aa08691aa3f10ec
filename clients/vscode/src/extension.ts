// Poll the daemon, and keep the status bar, the tree and the notices current.

import * as vscode from "vscode";
import type { Notice, Session, SessionList } from "../../wire";
import { request } from "./daemon";
import { revealTerminal } from "./terminal";
import { plain } from "./text";
import { type Node, SessionTree } from "./tree";

const INTERVAL = 1000;
const NEEDS_YOU: Notice["kind"][] = ["dialog", "error", "question"];

/** The list, with the daemon's choice of the session to show for this window's folders. */
function listRoute(): string {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return `/v1/sessions?${folders.map(({ uri }) => `here=${encodeURIComponent(uri.fsPath)}`).join("&")}`;
}

function showStatus(item: vscode.StatusBarItem, sessions: Session[], here?: Session): void {
  const others = sessions.filter((session) => session.needs && session !== here).length;
  const parts = [
    here && `${here.status_mark} ${here.row}`,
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
    const now = new Set<string>();
    const wanted = vscode.workspace.getConfiguration("slated").get<boolean>("notify");
    for (const session of sessions) {
      for (const notice of session.notices.filter(({ kind }) => session.needs && NEEDS_YOU.includes(kind))) {
        const key = `${session.id} ${notice.kind} ${notice.mark}`;
        now.add(key);
        if (wanted && this.waiting && !this.waiting.has(key)) void this.announce(session, notice);
      }
    }
    this.waiting = now;
  }

  private async announce(session: Session, notice: Notice): Promise<void> {
    const message = plain(`${session.project} needs you: ${notice.body}`);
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
  let here: Session | undefined;
  let etag: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  async function poll(): Promise<void> {
    const reply = await request<SessionList>(listRoute(), etag).catch(() => undefined);
    if (stopped) return;
    timer = setTimeout(poll, INTERVAL);
    if (reply?.etag === etag) return;
    etag = reply?.etag;
    sessions = reply?.value?.sessions ?? [];
    here = sessions.find(({ id }) => id === reply?.value?.here);
    if (reply) notices.update(sessions);
    const waiting = sessions.filter((session) => session.needs).length;
    view.badge = { value: waiting, tooltip: `${waiting} need you` };
    tree.show(sessions);
    showStatus(item, sessions, here);
    void vscode.commands.executeCommand("setContext", "slated.connected", reply !== undefined);
  }

  async function reveal(node?: Node): Promise<void> {
    const session = node?.session ?? sessions.find((one) => one.needs) ?? here ?? sessions[0];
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
  );
  void poll();
}
