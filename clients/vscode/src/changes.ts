// Open what a session changed, in VS Code's own diff editors.

import { commands, window } from "vscode";
import type { Diff, FileDiff, Session } from "../../wire";
import { diffOf } from "./daemon";
import { sidesOf, sizeOf } from "./documents";
import { isOlder } from "./older";
import { joined, nameOf } from "./rows";
import { plain } from "./text";

/** The multi-diff editor asks for every file at once, and each costs the daemon a look at git. */
const MOST_AT_ONCE = 40;
/** A notebook or an image would otherwise open in an editor that renders it. */
const AS_TEXT = { override: false };

export function describe(file: FileDiff): string {
  return joined(sizeOf(file), file.change === "modified" ? "" : file.change);
}

export async function openFile(diff: Diff, file: FileDiff, turn: boolean): Promise<void> {
  const { before, after, instead } = sidesOf(diff, file, turn);
  const scope = turn ? "this turn" : "whole session";
  if (before && after) {
    await commands.executeCommand("vscode.diff", before, after, plain(`${file.path} (${scope})`), AS_TEXT);
  } else {
    const title = plain(`${file.path} (${file.change}, ${scope})`);
    await commands.executeCommand("vscode.open", instead ?? before ?? after, AS_TEXT, title);
  }
}

function tell(message: string): void {
  void window.showInformationMessage(plain(message));
}

export async function showChanges(session: Session, turn: boolean): Promise<void> {
  if (isOlder(session)) return tell("This daemon is too old to give a diff. Update it, and restart it.");
  const diff = await diffOf(session.id, turn).catch((error: Error) => tell(`slated: ${error.message}`));
  if (!diff) return;
  const title = `${nameOf(session)}: ${turn ? "this turn" : "whole session"}`;
  const notes = diff.notes.map((note) => `Note: ${note}.`).join(" ");
  if (diff.files.length === 0) return tell(`${title}: no changes. ${notes}`);
  if (notes) tell(notes);
  const fits = diff.files.length <= MOST_AT_ONCE && diff.source !== "transcript";
  if (fits && (await commands.getCommands()).includes("vscode.changes")) {
    const files = diff.files.map((file) => sidesOf(diff, file, turn));
    // What comes instead stands on both sides, or it would read as an added file.
    const resources = files.map(({ instead, before = instead, after = instead }) => [after ?? before, before, after]);
    return commands.executeCommand("vscode.changes", plain(title), resources);
  }
  const items = diff.files.map((file) => ({ label: plain(file.path), description: describe(file), file }));
  const chosen = await window.showQuickPick(items, { title: plain(title) });
  if (chosen) await openFile(diff, chosen.file, turn);
}
