// Reads a JSON list of [TeX, display?] on standard input, and prints a JSON list of MathML.
import { readFileSync } from "node:fs";
import temml from "temml";

const typeset = ([tex, displayMode]) => temml.renderToString(tex, { displayMode, throwOnError: true, wrap: "none" });
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(typeset)));
