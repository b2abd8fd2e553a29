// Runs bytecode.py in Pyodide, with NumPy installed, and saves the archive that it makes.
async function main(folder, wheel, script, result) {
  const { readFileSync, writeFileSync } = await import("node:fs");
  const { pathToFileURL } = await import("node:url");
  const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
  const python = await loadPyodide({ indexURL: folder, env: { PYTHONHASHSEED: "0" } });
  python.unpackArchive(new Uint8Array(readFileSync(wheel)), "zip", { extractDir: "/packages" });
  python.runPython(readFileSync(script, "utf8").replace(/^\uFEFF/, ""));
  writeFileSync(result, python.FS.readFile("/compiled.zip"));
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
