// The daemon's JSON, as far as the web page and the VS Code extension read it. The source is slated/views/wire.py.

export type Status = "needs_you" | "finished" | "working" | "idle" | "ended";

export interface Evidence {
  text: string;
  at: string | null;
  file: string | null;
  line: number | null;
  commit: string | null;
}

export interface Step {
  id: string;
  state: "done" | "current" | "hollow" | "ahead";
  tone: "accent" | "red" | "amber" | "green";
  detail: string;
  why?: string;
  evidence?: Evidence[];
}

export interface Flow {
  skill: string | null;
  word: string;
  bar: boolean;
  waiting_on: string | null;
  steps: Step[];
}

export interface Goal {
  text: string;
  source: "brief" | "issue" | "plan" | "prompt";
  done_when: { text: string; done: boolean }[];
}

export interface Moment {
  step: string;
  text: string;
  at: string | null;
  result: string | null;
}

export interface Session {
  id: string;
  agent: string;
  project: string;
  checkout: string | null;
  branch: string | null;
  title: string | null;
  status: Status;
  needs: { kind: string; text: string; closing: boolean } | null;
  now: string;
  since: string | null;
  folded: boolean;
  goal: Goal | null;
  latest_prompt: string | null;
  flow: Flow;
  row: string;
  header: string;
  subagents: { id: string; label: string; state: string }[];
  context: { tokens: number; window: number | null } | null;
  details?: { why: string; landing: string; background: string[]; timeline: Moment[] };
}

export interface SessionList {
  sessions: Session[];
  warnings: string[];
}

export interface Changes {
  changed: Session[];
  order: string[];
  warnings: string[];
}

export interface Whereabouts {
  processes: number[][];
  folder: string | null;
}

export interface Point {
  text: string;
  inferred: boolean;
  file: string | null;
  line: number | null;
}

export interface Audit {
  verdict: "yes" | "no";
  done: Point[];
  open: Point[];
  missed_value: Point[];
  evidence: Point[];
  next: string;
}

export interface Stage {
  number: number;
  last_number: number | null;
  mark: "completed" | "current" | "planned" | "dropped" | "pivoted";
  title: string;
  outcome: string;
  evidence: Evidence;
  inferred: boolean;
}

export interface SessionMap {
  goal: string;
  goal_change: string | null;
  stages: Stage[];
  needs: string | null;
  next: string | null;
}

export interface Crumb {
  header: string;
  footer: string;
  inferred: boolean;
  metrics: Record<"duration" | "loops" | "rework" | "waiting" | "red" | "escalations", number>;
}

export interface Sitting {
  start: string;
  end: string;
  open: boolean;
  active: [string, string][];
}

export interface Pending {
  id: string;
  goal: string;
  branch: string | null;
  reasons: { kind: string; text: string }[];
  checklist: { step: string; done: boolean | null; next: boolean }[];
  command: string;
}

export interface ProjectDay {
  project: string;
  sittings: Sitting[];
  active: number;
  waiting: number;
  files: string[];
  commits: string[];
  landed: { id: string; goal: string; on: string }[];
  pending: Pending[];
}

export interface Day {
  since: string;
  until: string;
  active: number;
  projects: ProjectDay[];
}
