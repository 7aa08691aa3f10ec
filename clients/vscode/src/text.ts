/** VS Code reads `$(icon)` in labels and `[text](command:…)` in notices. A zero-width space keeps both as text. */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}
