// A file's patch as hunks of numbered lines.

/**
 * @typedef {{ kind: "added" | "removed" | "same" | "remark", text: string, before: number, after: number }} Line
 *   Its number is 0 on a side that lacks it.
 * @typedef {{ heading: string, lines: Line[] }} Hunk
 */

/** @param {string} patch */
export function hunksOf(patch) {
  /** @type {Hunk[]} */
  const hunks = [];
  /** @type {Line[] | null} */
  let lines = null;
  let [before, after] = [0, 0];
  // Where line ends are mixed, they may be the very change.
  const carriageReturn = /^(?!--- |\+\+\+ )[-+ ][^\r\n]*\n(?!\\)/m.test(patch) ? "␍" : "";
  for (const row of patch.split("\n")) {
    const text = row.slice(1).replace(/\r$/, carriageReturn);
    if (row.startsWith("@@")) {
      [before, after] = [/-(\d+)/, /\+(\d+)/].map((start) => Number(start.exec(row)?.[1] ?? 0));
      lines = [];
      hunks.push({ heading: row, lines });
    } else if (row.startsWith("diff ")) lines = null;
    else if (row[0] === "+") lines?.push({ kind: "added", text, before: 0, after: after++ });
    else if (row[0] === "-") lines?.push({ kind: "removed", text, before: before++, after: 0 });
    else if (row[0] === " ") lines?.push({ kind: "same", text, before: before++, after: after++ });
    else if (row[0] === "\\") lines?.push({ kind: "remark", text: text.trim(), before: 0, after: 0 });
  }
  return hunks;
}

/** @param {string} patch */
export function modeChange(patch) {
  const modes = /^old mode (\d+)\nnew mode (\d+)$/m.exec(patch);
  return modes && `mode ${modes[1]} → ${modes[2]}`;
}
