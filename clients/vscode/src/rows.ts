// A session in words, and the groups of `slatectl status`.

import type { Flag, Session } from "../../wire";

const HEADINGS = { answer: "To answer", fix: "To fix", review: "To review", rest: "The rest" };
export type Group = keyof typeof HEADINGS;

export function groupOf({ needs, review }: Session): Group {
  if (needs) return "answer";
  return review && review.group in HEADINGS ? (review.group as Group) : "rest";
}

/** The groups that have sessions, each in the daemon's order. */
export function grouped(sessions: Session[]): { heading: string; members: Session[] }[] {
  return Object.entries(HEADINGS)
    .map(([group, heading]) => ({ heading, members: sessions.filter((session) => groupOf(session) === group) }))
    .filter(({ members }) => members.length > 0);
}

export function joined(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function nameOf({ project, branch }: Session): string {
  return branch && branch !== project ? `${project} ${branch}` : project;
}

function isUnproven({ kind }: Flag): boolean {
  return kind === "unproven_claim";
}

/** A claim that is not borne out comes first, so that no cut hides it. */
export function flagsOf({ review }: Session): Flag[] {
  const flags = review?.flags ?? [];
  return [...flags.filter(isUnproven), ...flags.filter((flag) => !isUnproven(flag))];
}

export function warnings(session: Session): string[] {
  return flagsOf(session).map(({ text }) => `⚠ ${text}`);
}

/** Empty until the session has come to rest, since before that the line is a passing state. */
export function reviewLine({ needs, review }: Session): string {
  const isAtDialog = needs && needs.kind !== "error" && !needs.closing;
  return review && review.group !== "wait" && !isAtDialog ? review.line : "";
}

/** The first flag, or else the review line. The status bar would cut the two together. */
export function briefReview(session: Session): string {
  const [first = "", ...others] = warnings(session);
  const letters = [...first];
  const flag = letters.length > 48 ? `${letters.slice(0, 47).join("")}…` : first;
  return others.length > 0 ? `${flag} (+${others.length})` : flag || reviewLine(session);
}

/** What it does or last said, marked where that is a claim which is not borne out. */
export function nowWords(session: Session): string {
  return session.now && flagsOf(session).some(isUnproven) ? `⚠ Unproven: ${session.now}` : session.now;
}

export function summary(session: Session): string {
  const { header, headline, review, checkout, branch } = session;
  const next = review?.next && `Next: ${review.next}`;
  const where = joined(checkout, branch);
  const lines = [header, headline, ...warnings(session), reviewLine(session), next, nowWords(session), where];
  return lines.filter(Boolean).join("\n");
}
