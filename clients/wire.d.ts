// The daemon's JSON. `python -m tests.compatibility` writes this file from slated/views/wire.py.

export interface Audit {
  id: string;
  verdict: "no" | "yes";
  request_judged: boolean;
  claims_done: boolean;
  done: Point[];
  open: Point[];
  missed_value: Point[];
  evidence: Point[];
  next: string;
  commits: string[];
  last_commit: string | null;
  checkout: string | null;
  pushed_head: string | null;
  pushed_commits: PushedCommit[];
}

export interface Changes {
  changed: Session[];
  removed: string[];
  order: string[];
  warnings: string[];
}

export interface Changing {
  work: Work;
  files: string[];
  same_checkout: boolean;
}

export interface ChecklistItem {
  step: "check" | "commit" | "land";
  done: boolean | null;
  next: boolean;
}

export interface Clash {
  line: number;
  text: string;
  other_line: number;
  other_text: string;
}

export interface Configuration {
  files: string[];
  settings: Record<string, (string | number)[] | string | null>;
  problems: string[];
}

export interface Conflict {
  work: Work;
  other: Meeting;
}

export interface Conflicts {
  conflicts: Conflict[];
  order: Work[];
  held_back: HeldBack[];
  changing: Changing[];
  warnings: string[];
}

export interface Context {
  tokens: number;
  window: number | null;
}

export interface Crumb {
  id: string;
  light: "G" | "R" | "Y";
  phase: "AGENT" | "CONVERGE" | "DEFINE" | "DIVERGE";
  header: string;
  footer: string;
  takt: number;
  jidoka: boolean;
  inferred: boolean;
  metrics: Waste;
}

export interface DaySession {
  id: string;
  headline: string;
  agent: string;
  branch: string | null;
  start: string;
  end: string;
}

export interface Details {
  why: string;
  evidence: Evidence[];
  landing: string;
  background: string[];
  timeline: Moment[];
  transcript: string | null;
  reply: string | null;
  request: string | null;
  options: string[];
  failures: FailedCheck[];
  meetings: Meeting[];
}

export interface Diagnosis {
  folders: Folder[];
  watcher: string;
  settings: string;
  problems: Finding[];
}

export interface Diff {
  id: string;
  source: "checkout" | "commits" | "transcript";
  files: FileDiff[];
  notes: string[];
}

export interface DoneWhen {
  text: string;
  done: boolean;
}

export interface Evidence {
  text: string;
  at: string | null;
  file: string | null;
  line: number | null;
  commit: string | null;
}

export interface ExplainedLink {
  command: string;
  check: "gate" | "lint" | "other" | "tests" | "types" | null;
  notes: string[];
}

export interface Explanation {
  check: boolean;
  waiting_on: string | null;
  links: ExplainedLink[];
  settings: string;
  suggestion: string;
  warnings: string[];
}

export interface FailedCheck {
  label: string;
  tests: string[];
  output: string;
}

export interface FileDiff {
  path: string;
  change: "added" | "deleted" | "modified";
  added: number;
  removed: number;
  omitted: "binary" | "huge" | "unknown" | null;
  patch: string;
  before: string | null;
  after: string | null;
}

export interface Finding {
  problem: string;
  fix: string;
  kind: "fault" | "flow_line" | "git_failed" | "git_slow" | "no_agents" | "no_file_events" | "port" | "settings" | "skipped_lines" | "unknown_format" | "unlistable" | "unreadable" | "unresponsive" | "watch_limit";
}

export interface Flag {
  kind: string;
  text: string;
  is_grave: boolean;
  evidence?: Evidence[];
}

export interface Flow {
  skill: string | null;
  current: "asked" | "build" | "check" | "decided" | "land" | "overview" | "plan" | "published";
  word: string;
  bar: boolean;
  waiting_on: string | null;
  retries: number;
  check: "failed" | "passed" | "running" | "unknown" | null;
  stale: boolean;
  has_work: boolean;
  landed: boolean | null;
  landed_on: "local" | "origin" | null;
  steps: Step[];
  stopped_on_failure: boolean;
}

export interface Folder {
  agent: string;
  path: string;
  variable: string;
  exists: boolean;
  sessions: number;
  skipped_lines: number;
  versions: string[];
  liveness: string;
  unknown_records: Record<string, number>;
}

export interface Goal {
  text: string;
  source: "brief" | "issue" | "plan" | "prompt";
  issue: number | null;
  done_when: DoneWhen[];
  path: string | null;
}

export interface Health {
  status: "ok";
  version: string;
  pid: number;
  port: number | null;
  loading: number[] | null;
}

export interface HeldBack {
  work: Work;
  why: string;
}

export interface Landed {
  id: string;
  goal: string;
  on: string;
  reverted: boolean;
}

export interface Meeting {
  name: string;
  session: string | null;
  files: Overlap[];
  shared: string[];
}

export interface Moment {
  step: "asked" | "build" | "check" | "decided" | "land" | "overview" | "plan" | "published";
  text: string;
  at: string | null;
  result: "failed" | "passed" | "running" | "unknown" | null;
}

export interface Needs {
  kind: "error" | "permission" | "plan" | "question";
  text: string;
  closing: boolean;
  is_shortened: boolean;
}

export interface Notice {
  kind: "check-failed" | "conflict" | "dialog" | "error" | "finished" | "landed" | "question";
  mark: string;
  title: string;
  body: string;
  covered_by: ("check-failed" | "conflict" | "dialog" | "error" | "finished" | "landed" | "question")[];
}

export interface Overlap {
  path: string;
  conflicts: boolean | null;
  why: string;
  clashes: Clash[];
}

export interface Pending {
  id: string;
  goal: string;
  branch: string | null;
  last_active: string | null;
  reasons: Reason[];
  checklist: ChecklistItem[];
  command: string;
}

export interface Point {
  text: string;
  inferred: boolean;
  at: string | null;
  file: string | null;
  line: number | null;
}

export interface ProjectDay {
  project: string;
  path: string | null;
  sittings: Sitting[];
  active: number;
  waiting: number;
  files: string[];
  commits: string[];
  landed: Landed[];
  pending: Pending[];
  sessions: DaySession[];
}

export interface PushedCommit {
  checkout: string;
  commit: string;
}

export interface Reason {
  kind: "failed_check" | "plan" | "uncommitted" | "unlanded" | "waiting";
  text: string;
}

export interface Review {
  group: "answer" | "done" | "fix" | "review" | "wait";
  verdict: "no" | "yes" | null;
  checks: "failed" | "none" | "passed" | "running" | "stale" | "unknown";
  delivery: "committed" | "landed" | "pushed" | "uncommitted" | "unknown" | null;
  ci: "failed" | "passed" | "pending" | null;
  changes: Size | null;
  flags: Flag[];
  next: string | null;
  line: string;
}

export interface Session {
  id: string;
  agent: string;
  project: string;
  checkout: string | null;
  branch: string | null;
  title: string | null;
  status: "ended" | "finished" | "idle" | "needs_you" | "working";
  live: boolean | null;
  pid: number | null;
  outcome: "completed" | "error" | "interrupted" | null;
  needs: Needs | null;
  now: string;
  since: string | null;
  last_active: string | null;
  folded: boolean;
  goal: Goal | null;
  latest_prompt: string | null;
  flow: Flow;
  row: string;
  header: string;
  subagents: Subagent[];
  context: Context | null;
  details?: Details;
  notices: Notice[];
  status_mark: string;
  status_label: string;
  headline: string;
  review: Review | null;
}

export interface SessionList {
  sessions: Session[];
  warnings: string[];
  here?: string | null;
}

export interface SessionMap {
  id: string;
  goal: string;
  goal_change: string | null;
  stages: Stage[];
  needs: string | null;
  next: string | null;
  tasks: TaskChange[];
}

export interface Sitting {
  start: string;
  end: string;
  open: boolean;
  active: string[][];
}

export interface Size {
  files: number;
  added: number;
  removed: number;
}

export interface Stage {
  number: number;
  last_number: number | null;
  mark: "completed" | "current" | "dropped" | "pivoted" | "planned";
  title: string;
  outcome: string;
  evidence: Evidence;
  inferred: boolean;
}

export interface Statusline {
  line: string;
  session: string | null;
  others: number;
  queue: Record<string, number>;
}

export interface Step {
  id: "asked" | "build" | "check" | "decided" | "land" | "overview" | "plan" | "published";
  state: "ahead" | "current" | "done" | "hollow";
  tone: "accent" | "amber" | "green" | "red";
  detail: string;
  why?: string;
  evidence?: Evidence[];
}

export interface Subagent {
  id: string;
  label: string;
  state: "finished" | "running" | "stopped" | "unknown";
}

export interface TaskChange {
  action: "create" | "delete" | "update";
  id: string | null;
  subject: string;
  description: string | null;
  status: string | null;
}

export interface Ticket {
  ticket: string;
  port: number;
}

export interface Today {
  since: string;
  until: string;
  active: number;
  projects: ProjectDay[];
  warnings: string[];
}

export interface Token {
  token: string;
}

export interface Visitor {
  id: string;
  agent: string;
  folders: string[];
}

export interface Visits {
  sessions: Visitor[];
  unread: string[];
}

export interface Waste {
  duration: number;
  loops: number;
  rework: number;
  waiting: number;
  red: number;
  escalations: number;
}

export interface Whereabouts {
  id: string;
  live: boolean | null;
  processes: number[][];
  terminal: string | null;
  folder: string | null;
  resume: string[];
  environment: Record<string, string>;
  attach: string[] | null;
}

export interface Work {
  id: string;
  project: string;
  name: string;
  status: "ended" | "finished" | "idle" | "needs_you" | "working";
  group: "answer" | "done" | "fix" | "review" | "wait";
  uncommitted: boolean;
  headline: string;
}
