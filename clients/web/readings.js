// The audit, the map and the breadcrumb, as Details shows them.

/** @import { Audit, Crumb, Point, SessionMap, Stage } from "../wire" */
import { el, section, terms } from "./dom.js";

const SIGNS = { completed: "✓", current: "▶", planned: "○", dropped: "✂", pivoted: "↪" };
const LIGHTS = {
  G: "Flows",
  Y: "Waits, or is past the phase's warning time",
  R: "Is past the stop time, or at JIDOKA STOP: the same failure three times, or five that stand",
};
const LEGEND = {
  DIVERGE: "Reading and discussing",
  CONVERGE: "Planning, until you approve",
  DEFINE: "From approval or a todo list to the first edit",
  AGENT: "From the first edit on",
  L3: "Prompts in this phase",
  "5/9": "Items that you answered OK, or else ticked todos. The bar shows the same",
  "C2/5": "The second todo of five",
  "12m": "Time on the phase's clock. ! marks the warning, and !! the stop",
};

/** @param {boolean} inferred */
function guess(inferred) {
  return inferred && el("small.inferred", { title: "Found by a guess at wording" }, "inferred");
}

/** @param {string} title @param {Point[]} points */
function pointList(title, points) {
  const items = points.map(({ text, inferred, file, line }) => {
    const source = line ? el("span.source", { title: `${file}:${line}` }, `line ${line}`) : null;
    return el("li", {}, el("span", {}, text, guess(inferred)), source);
  });
  return section(title, el("ul.points", {}, ...(items.length ? items : [el("li.none", {}, "none")])));
}

/** @param {Audit} answer */
function audit({ verdict, done, open, missed_value, evidence, next }) {
  return [
    el("section", {}, el("p.goal", {}, `Done verdict: ${verdict}`)),
    pointList("Done", done),
    pointList("Open", open),
    pointList("Missed Value", missed_value),
    pointList("Evidence", evidence),
    section("Next", el("p", {}, next)),
  ];
}

/** @param {Stage} stage */
function stageItem({ number, last_number, mark, title, outcome, evidence, inferred }) {
  const pointer = `${evidence.text}${evidence.line ? `, line ${evidence.line}` : ""}`;
  return el(
    `li.${mark}`,
    {},
    el("span.sign", { role: "img", "aria-label": mark }, SIGNS[mark]),
    el("span.number", {}, `S${number}${last_number ? `–${last_number}` : ""}`),
    el("span", {}, title, guess(inferred), el("small", {}, [outcome, pointer].filter(Boolean).join(" · "))),
  );
}

/** @param {SessionMap} answer */
function map({ goal, goal_change, stages, needs, next }) {
  const change = goal_change && el("p.latest", {}, `Changed by ${goal_change}`, guess(true));
  return [
    el("section", {}, el("p.goal", {}, goal), change, el("ol.stages", {}, ...stages.map(stageItem))),
    el("section", {}, terms({ "Needs you": needs ?? "none", Next: next ?? "none" })),
  ];
}

/** @param {Crumb} answer */
function crumb({ light, header, footer, inferred, metrics }) {
  const line = el("code", {}, el(`b.light.${light}`, {}, light), header.slice(light.length));
  const lights = Object.entries(LIGHTS).flatMap(([letter, meaning]) => [
    el("dt", {}, el(`b.light.${letter}`, {}, letter)),
    el("dd", {}, meaning),
  ]);
  const legend = terms(LEGEND);
  legend.prepend(...lights);
  const { duration, loops, rework, waiting, red, escalations } = metrics;
  const counts = { Loops: `${loops}`, Rework: `${rework}`, "RED count": `${red}`, Escalations: `${escalations}` };
  return [
    el("section", {}, el("p.crumb", {}, line, guess(inferred)), el("p", {}, `Next: ${footer}`)),
    section("Metrics", terms({ Duration: `${duration} min`, Waiting: `${waiting} min`, ...counts })),
    section("Legend", legend),
  ];
}

/** By the last part of their routes. @type {Record<string, ((answer: never) => HTMLElement[]) | undefined>} */
export const READINGS = { audit, map, crumb };
