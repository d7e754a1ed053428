// node bundle.mjs FOLDER: bundles the page's script, styles and fonts, and prints the packages that went in.
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: { boot: "static/js/boot.js", site: "static/css/site.css" },
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  legalComments: "none",
  metafile: true,
});
const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
const packages = inputs.map((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean);
console.log(JSON.stringify([...new Set(packages)].sort()));
