// What the first release's daemon leaves out of a list, worked out from what it sends.

import type { Session, SessionList } from "../../wire";

export function isOlder(session: Session): boolean {
  return session.review === undefined;
}

function completedRow(session: Session): Session {
  const { header, goal, title, needs, since, now } = session;
  const mark = `${since}${needs?.kind}`;
  return {
    ...session,
    status_mark: header.charAt(0),
    headline: goal?.text ?? title ?? "",
    notices: needs ? [{ kind: "dialog", mark, title: `${session.project} needs you`, body: now, covered_by: [] }] : [],
  };
}

export function completed(list: SessionList, folders: string[]): SessionList {
  if (!list.sessions.some(isOlder)) return list;
  const holds = ({ checkout }: Session) => folders.some((folder) => `${folder}/`.startsWith(`${checkout}/`));
  const [innermost] = list.sessions
    .filter((session) => !session.folded && holds(session))
    .sort((one, other) => (other.checkout?.length ?? 0) - (one.checkout?.length ?? 0));
  return { ...list, sessions: list.sessions.map(completedRow), here: innermost?.id };
}
