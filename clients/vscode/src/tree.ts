// The sessions, each with its steps, and each step with its evidence.

import * as vscode from "vscode";
import type { Evidence, Session, Step } from "../../wire";
import { aboutSession } from "./daemon";

const STATUS_ICONS: Record<Session["status"], [string, string?]> = {
  needs_you: ["bell-dot", "charts.yellow"],
  finished: ["check"],
  working: ["circle-filled", "charts.blue"],
  idle: ["circle-outline"],
  ended: ["dash"],
};
const STEP_ICONS = {
  done: "circle-filled",
  current: "arrow-circle-right",
  hollow: "circle-outline",
  ahead: "circle-outline",
};
const TONES = { accent: "charts.blue", amber: "charts.yellow", red: "charts.red", green: "charts.green" };

export class Node extends vscode.TreeItem {
  session?: Session;
  children: Node[] = [];
}

function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color ? new vscode.ThemeColor(color) : undefined);
}

function sessionNode(session: Session): Node {
  const node = new Node(
    session.goal?.text || session.title || session.project,
    vscode.TreeItemCollapsibleState.Collapsed,
  );
  node.id = session.id;
  node.session = session;
  node.contextValue = "session";
  node.description = `${session.row} · ${session.project}`;
  node.tooltip = `${session.header}\n${session.now}\n${session.checkout ?? ""} ${session.branch ?? ""}`;
  node.iconPath = icon(...STATUS_ICONS[session.status]);
  return node;
}

function stepNode(session: Session, step: Step): Node {
  const children = (step.evidence ?? []).map(evidenceNode);
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;
  const node = new Node(step.id.charAt(0).toUpperCase() + step.id.slice(1), children.length ? Collapsed : None);
  node.id = `${session.id}/${step.id}`;
  node.children = children;
  node.description = step.detail;
  node.tooltip = step.why;
  node.iconPath = icon(
    STEP_ICONS[step.state],
    step.state === "ahead" || step.state === "hollow" ? undefined : TONES[step.tone],
  );
  return node;
}

function evidenceNode({ text, file, line, commit }: Evidence): Node {
  const node = new Node(text);
  node.description = commit?.slice(0, 8) ?? (line ? `line ${line}` : "");
  if (file) {
    const selection = new vscode.Range((line ?? 1) - 1, 0, (line ?? 1) - 1, 0);
    node.command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.file(file), { selection }] };
  }
  return node;
}

export class SessionTree implements vscode.TreeDataProvider<Node> {
  private sessions: Session[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  show(sessions: Session[]): void {
    this.sessions = sessions;
    this.changed.fire();
  }

  getTreeItem(node: Node): vscode.TreeItem {
    // Without this, a screen reader says the tooltip instead of the label.
    node.accessibilityInformation = { label: `${node.label} ${node.description ?? ""}` };
    return node;
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (!node) return this.sessions.filter((session) => !session.folded).map(sessionNode);
    if (!node.session) return node.children;
    const session = (await aboutSession<Session>(node.session.id)) ?? node.session;
    const steps = session.flow.steps.map((step) => stepNode(session, step));
    return session.now ? [new Node(session.now), ...steps] : steps;
  }
}
