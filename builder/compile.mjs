// Starts Pyodide under Node and runs compile.py in it, because only Pyodide's own Python can write its bytecode.
// The one argument is JSON: {"mounts": {folder inside: folder outside}, "env": {...}, "library": path of a zip}.

import process from "node:process";
import { loadPyodide } from "pyodide";

const { mounts, env, library } = JSON.parse(process.argv[2]);
const pyodide = await loadPyodide({ env, stdLibURL: library });

// Pyodide formats an error with modules that it imports only then, so cause one before listing them.
try {
  pyodide.runPython("import sys; sys.modulez");
} catch {}
const bootModules = pyodide.runPython("list(sys.modules)");

for (const [inside, outside] of Object.entries(mounts)) {
  pyodide.mountNodeFS(inside, outside);
}
pyodide.pyimport("importlib").invalidate_caches();
try {
  pyodide.pyimport("builder.compile").main(bootModules);
} catch (error) {
  // Left uncaught, the error would be printed after a megabyte of minified source.
  console.error(String(error));
  process.exitCode = 1;
}
