// Find the terminal that an agent runs in: the one whose shell is among the agent's ancestors.

import { window } from "vscode";
import type { Session, Whereabouts } from "../../wire";
import { aboutSession } from "./daemon";
import { plain } from "./text";

export async function revealTerminal(session: Session): Promise<void> {
  const found = await aboutSession<Whereabouts>(session.id, "/whereabouts");
  const lineage = new Set(found?.processes.flat());
  const shells = await Promise.all(window.terminals.map((terminal) => terminal.processId));
  const [terminal, ...others] = window.terminals.filter((_, index) => lineage.has(shells[index] ?? -1));
  terminal?.show();
  if (!terminal) {
    const where = found?.folder ?? session.checkout ?? "an unknown folder";
    void window.showInformationMessage(plain(`This session has no terminal in this window. It works in ${where}.`));
  } else if (others.length > 0) {
    void window.showInformationMessage("Several terminals run this agent in that folder; this is the first of them.");
  }
}
