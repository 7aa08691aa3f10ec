// Colours for a hunk's lines. Prism gives tokens, so no text is ever read as markup.

/** @import { Line } from "./patch.js" */
/**
 * @typedef {{ text: string, type: string }} Piece
 * @typedef {string | { type: string, alias?: string | string[], content: Token | Token[] }} Token
 */

// A worker's address would need a Trusted Types policy, so the work is done here, in short tasks.
const STRIDE = 6000; // characters coloured in one task
const LOOKAHEAD = 6000; // and read beyond them, to find the end of a comment or a string
const LONGEST_LINE = 500; // a grammar can take quadratic time, so longer lines stay plain

/** The endings that are not among Prism's own names for a language. @type {Map<string, string>} */
const LANGUAGES = new Map(
  Object.entries({
    bash: "zsh",
    c: "h",
    cpp: "cc cxx hh hpp",
    javascript: "cjs mjs",
    json: "jsonc jsonl",
    markup: "htm vue svelte plist",
    python: "pyi",
    rust: "rs",
    typescript: "cts mts",
  }).flatMap(([language, endings]) => endings.split(" ").map((ending) => [ending, language])),
);

/** @param {Token | Token[]} token @param {string} type @returns {Piece[]} */
function flattened(token, type = "") {
  if (typeof token === "string") return [{ text: token, type }];
  if (Array.isArray(token)) return token.flatMap((part) => flattened(part, type));
  return flattened(token.content, [token.type, token.alias ?? []].flat().join(" "));
}

/** @param {string} text @param {(text: string) => Token[]} tokenize */
async function piecesByLine(text, tokenize) {
  /** @type {Piece[][]} */
  const lines = [[]];
  for (let at = 0; at < text.length; ) {
    await new Promise((resolve) => setTimeout(resolve));
    const end = at + STRIDE;
    for (const token of tokenize(text.slice(at, end + LOOKAHEAD))) {
      for (const piece of flattened(token)) {
        piece.text.split("\n").forEach((part, index) => {
          if (index > 0) lines.push([]);
          if (part) lines[lines.length - 1].push({ text: part, type: piece.type });
        });
        at += piece.text.length;
      }
      if (at >= end && lines[lines.length - 1].length === 0) break; // between tokens and between lines
    }
  }
  return lines;
}

/** Each side is read as its own text. A line that stays plain is left out. @param {string} path @param {Line[]} lines */
export async function coloured(path, lines) {
  /** @type {Map<Line, Piece[]>} */
  const found = new Map();
  const { default: Prism } = await import("./vendor/prism.js");
  const ending = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "";
  const grammar = Prism.languages[LANGUAGES.get(ending) ?? ending];
  if (typeof grammar !== "object") return found;
  for (const kind of ["removed", "added"]) {
    const side = lines.filter((line) => [kind, "same"].includes(line.kind) && line.text.length <= LONGEST_LINE);
    const pieces = await piecesByLine(side.map(({ text }) => text).join("\n"), (text) => Prism.tokenize(text, grammar));
    for (const [index, line] of side.entries()) found.set(line, pieces[index]);
  }
  return found;
}
