// The sessions by group, each with its review, its changed files, and its steps with their evidence.

import * as vscode from "vscode";
import type { Diff, Evidence, FileDiff, Session, Step } from "../../wire";
import { describe } from "./changes";
import { aboutSession, diffOf } from "./daemon";
import { isOlder } from "./older";
import { flagsOf, grouped, groupOf, joined, nameOf, nowWords, reviewLine, summary, warnings } from "./rows";
import { plain } from "./text";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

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
const FILE_ICONS: Record<FileDiff["change"], [string, string]> = {
  added: ["diff-added", "charts.green"],
  deleted: ["diff-removed", "charts.red"],
  modified: ["diff-modified", "charts.blue"],
};

export class Node extends vscode.TreeItem {
  session?: Session;
  /** Whether it stands for this turn's changes only. */
  turn?: boolean;
  children: () => Node[] | Promise<Node[]> = () => [];

  constructor(label: string, state = None, description = "") {
    super(plain(label), state);
    this.description = plain(description);
    // Without this, a screen reader says the tooltip instead of the label.
    this.accessibilityInformation = { label: `${this.label} ${this.description}` };
  }
}

function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color ? new vscode.ThemeColor(color) : undefined);
}

function lineNode(text: string, name: string, color?: string): Node {
  return Object.assign(new Node(text), { iconPath: icon(name, color) });
}

function flagTone(isGrave: boolean): string {
  return isGrave ? TONES.red : TONES.amber;
}

/** The review has lines of its own, since a narrow side bar cuts the row's. */
function reviewNodes(session: Session): Node[] {
  const nodes = flagsOf(session).map((flag) => lineNode(flag.text, "warning", flagTone(flag.is_grave)));
  if (reviewLine(session)) nodes.push(lineNode(reviewLine(session), "checklist"));
  if (groupOf(session) === "fix" && session.review?.next) nodes.push(lineNode(session.review.next, "arrow-right"));
  if (session.now) nodes.push(lineNode(nowWords(session), "comment"));
  for (const node of nodes)
    node.command = { title: "Details", command: "slated.showDetails", arguments: [{ session }] };
  return nodes;
}

function fileNodes(diff: Diff, turn: boolean): Node[] {
  const files = diff.files.map((file) => {
    const slash = file.path.lastIndexOf("/");
    const node = new Node(file.path.slice(slash + 1), None, joined(describe(file), file.path.slice(0, slash + 1)));
    node.iconPath = icon(...FILE_ICONS[file.change]);
    node.tooltip = plain(file.path);
    node.command = { title: "Open", command: "slated.openFile", arguments: [diff, file, turn] };
    return node;
  });
  const notes = diff.notes.map((note) => lineNode(note, "info"));
  return [...(files.length > 0 ? files : [new Node("No changes")]), ...notes];
}

function changesNode(session: Session, turn: boolean): Node {
  const node = new Node(turn ? "Changes this turn" : "Changes", Collapsed, turn ? "" : nameOf(session));
  let files: Promise<Node[]> | undefined;
  node.children = () => {
    files ??= diffOf(session.id, turn).then((diff) => fileNodes(diff, turn));
    return files.catch((error: Error) => [lineNode(error.message, "error")]);
  };
  return Object.assign(node, { id: `${session.id}/changes/${turn}`, contextValue: "changes", session, turn });
}

function progressNode(session: Session): Node {
  const node = new Node("Progress", Collapsed, session.row);
  node.id = `${session.id}/progress`;
  node.children = async () => {
    const { flow } = (await aboutSession<Session>(session.id)) ?? session;
    return flow.steps.map((step) => stepNode(session, step));
  };
  return node;
}

function sessionNode(session: Session): Node {
  const group = groupOf(session);
  const description = joined(...warnings(session), reviewLine(session), session.row, nameOf(session));
  const node = new Node(session.headline || session.project, group === "rest" ? Collapsed : Expanded, description);
  const [flag] = session.review?.flags ?? [];
  const changes = isOlder(session) ? [] : [changesNode(session, false), changesNode(session, true)];
  node.id = `${group}/${session.id}`; // new with its group, so that it opens when it comes to want something
  node.session = session;
  node.contextValue = "session";
  node.tooltip = plain(summary(session));
  node.iconPath =
    flag && !session.needs ? icon("warning", flagTone(flag.is_grave)) : icon(...STATUS_ICONS[session.status]);
  node.children = () => [...reviewNodes(session), ...changes, progressNode(session)];
  return node;
}

function stepNode(session: Session, step: Step): Node {
  const children = (step.evidence ?? []).map(evidenceNode);
  const node = new Node(
    step.id.charAt(0).toUpperCase() + step.id.slice(1),
    children.length ? Collapsed : None,
    step.detail,
  );
  node.id = `${session.id}/${step.id}`;
  node.children = () => children;
  node.tooltip = step.why && plain(step.why);
  node.iconPath = icon(
    STEP_ICONS[step.state],
    step.state === "ahead" || step.state === "hollow" ? undefined : TONES[step.tone],
  );
  return node;
}

function evidenceNode({ text, file, line, commit }: Evidence): Node {
  const node = new Node(text, None, commit?.slice(0, 8) ?? (line ? `line ${line}` : ""));
  if (file) {
    const selection = new vscode.Range((line ?? 1) - 1, 0, (line ?? 1) - 1, 0);
    node.command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.file(file), { selection }] };
  }
  return node;
}

export class SessionTree implements vscode.TreeDataProvider<Node> {
  private groups: Node[] = [];
  private rows = new Map<string, Node>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  /** A row that is not stale keeps its node, and with it the files that it has fetched. */
  show(sessions: Session[], isStale: (id: string) => boolean): void {
    const kept = this.rows;
    this.rows = new Map();
    this.groups = grouped(sessions.filter((session) => !session.folded)).map(({ heading, members }) => {
      const rows = members.map((session) => {
        const row = (!isStale(session.id) && kept.get(session.id)) || sessionNode(session);
        this.rows.set(session.id, row);
        return row;
      });
      return Object.assign(new Node(heading, Expanded, `${rows.length}`), { id: heading, children: () => rows });
    });
    this.changed.fire();
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return node;
  }

  getChildren(node?: Node): Node[] | Promise<Node[]> {
    return node ? node.children() : this.groups;
  }
}
