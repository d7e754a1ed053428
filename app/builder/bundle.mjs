// node bundle.mjs FOLDER: bundles the page's script, styles and fonts, and prints the packages that went in.
// Standard input has every character that an equation may show.
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import subsetFont from "subset-font";

const cutMathsFont = {
  name: "cut the maths font",
  setup: ({ onLoad }) =>
    onLoad({ filter: /stix-two-math.*\.woff2$/ }, async ({ path }) => ({
      contents: await subsetFont(readFileSync(path), readFileSync(0, "utf8"), { targetFormat: "woff2" }),
      loader: "file",
    })),
};

const { metafile } = await build({
  entryPoints: [...["boot", "editor", "runtime", "worker"].map((name) => `static/js/${name}.js`), "static/css/site.css"],
  entryNames: "[name]",
  external: ["./runtime.js"], // the others share one copy of it
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  legalComments: "none",
  plugins: [cutMathsFont],
  metafile: true,
});
const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
const packages = inputs.map((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean);
console.log(JSON.stringify([...new Set(packages)].sort()));
