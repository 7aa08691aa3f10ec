// Writes web/vendor/ from the Prism that package.json pins: `npm install && npm run vendor`.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";

// Each comes after those that it extends.
const PARTS = `core markup css clike javascript typescript jsx tsx python go rust c cpp csharp java kotlin swift ruby
  lua bash sql json yaml toml`.split(/\s+/);

const from = new URL(".", import.meta.resolve("prismjs/package.json"));
const to = new URL("web/vendor/", import.meta.url);
const read = (name) => readFileSync(new URL(name, from), "utf8");
const lines = [
  `// Prism ${JSON.parse(read("package.json")).version}, under prism.LICENSE. Written by \`npm run vendor\`.`,
  "// @ts-nocheck",
  "window.Prism = { manual: true };",
  ...PARTS.map((part) => read(`components/prism-${part}.min.js`)),
  "export default /** @type {any} */ (Prism);\n",
];
writeFileSync(new URL("prism.js", to), lines.join("\n"));
copyFileSync(new URL("LICENSE", from), new URL("prism.LICENSE", to));
