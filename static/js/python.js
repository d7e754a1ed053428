// Starts Pyodide from files that have been fetched already. `downloads` has a promise of each one's Blob, by path.
export async function startPython(downloads, options) {
  const address = async (name) => URL.createObjectURL(await Object.entries(downloads).find(([path]) => path.endsWith(`/${name}`))[1]);
  const [{ loadPyodide }, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(async (name) => import(await address(name))));
  return loadPyodide({
    ...options,
    // Pyodide adds the WebAssembly's name to this. After a # it makes no difference.
    indexURL: `${await address("pyodide.asm.wasm")}#/`,
    stdLibURL: await address("python_stdlib.zip"),
    lockFileURL: await address("pyodide-lock.json"),
    createPyodideModule: core.default,
  });
}
