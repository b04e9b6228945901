// Runs Python. Each message from the page is a request for the bridge.

import { quietly, snapshotOf } from "./snapshot.js";

// Modules that the package loads only when used go into the snapshot too, so that no later start waits for them.
const IMPORT_ALL = `
import importlib, sys, zipfile
sys.path.insert(0, "/oddsmith.zip")
with zipfile.ZipFile("/oddsmith.zip", metadata_encoding="utf-8") as archive:
    paths = [name.removesuffix(".pyc") for name in archive.namelist() if name.endswith(".pyc")]
for path in paths:
    importlib.import_module(path.removesuffix("/__init__").replace("/", "."))
`;

const QUICK_MS = 250;
/** Time for the page to paint the answer. */
const PAUSE_MS = 30;

const scope = /** @type {DedicatedWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const plainFetch = scope.fetch.bind(scope);
let rehearsal = 0;
let rehearsalsLeft = 10;
let received = 0;
let restored = false;
/** @type {ReturnType<typeof snapshotOf>} */
let snapshot;

/** @param {{root: string, app: string, runtime: string, maxTouchPoints: number}} settings */
export async function start({ root, app, runtime, maxTouchPoints }) {
  // Pyodide avoids a crash on iPads, which it tells from Macs by this. A worker does not have it.
  Object.defineProperty(navigator, "maxTouchPoints", { value: maxTouchPoints });
  snapshot = snapshotOf(root, app);
  const respond = await load(runtime, `${app}oddsmith.zip`).catch(fail);
  if (!respond) return;
  scope.onmessage = ({ data }) => {
    clearTimeout(rehearsal);
    scope.postMessage({ type: "started" });
    runAndRehearse(
      () => scope.postMessage({ type: "reply", reply: respond(data) }),
      () => respond(data),
    );
  };
  scope.postMessage({ type: "ready" });
}

/**
 * A browser optimises WebAssembly only once it has run for a while, so the first edits would take several times as
 * long as later ones. A quick request is therefore repeated a few times while nothing else is asked.
 * @param {() => unknown} work @param {() => unknown} again
 */
function runAndRehearse(work, again) {
  const began = performance.now();
  try {
    work();
  } catch (error) {
    fail(error);
    return;
  }
  if (rehearsalsLeft <= 0 || performance.now() - began > QUICK_MS) return;
  rehearsal = setTimeout(() => {
    rehearsalsLeft -= 1;
    runAndRehearse(again, again);
  }, PAUSE_MS);
}

/** @param {unknown} error */
async function fail(error) {
  // If a damaged snapshot is the cause, it must not spoil the next start too.
  await snapshot.forget();
  scope.postMessage({ type: "failed", reason: String(error), restored });
}

/** @param {string} runtime @param {string} archive @returns {Promise<(request: string) => string>} */
async function load(runtime, archive) {
  const memory = snapshot.recall();
  memory.then((kept) => (restored = Boolean(kept)));
  const bytes = download(archive).then((response) => response.arrayBuffer());
  const [pyodide, zip] = await Promise.all([startPyodide(runtime, memory), bytes]);
  pyodide.FS.writeFile("/oddsmith.zip", new Uint8Array(zip));
  if (!restored) {
    pyodide.runPython(IMPORT_ALL);
    snapshot.keep(() => pyodide.makeMemorySnapshot());
  }
  return pyodide.pyimport("oddsmith.bridge").respond;
}

/**
 * Everything is asked for at once, since Pyodide would wait for each part before it asks for the next.
 * @param {string} runtime @param {Promise<import("./snapshot.js").Recalled | undefined>} memory
 */
async function startPyodide(runtime, memory) {
  const loader = import(`${runtime}pyodide.js`);
  const interpreter = import(`${runtime}pyodide.asm.js`);
  // Pyodide only logs a failed download and then waits for ever, so every download goes through our own watch.
  const wasm = WebAssembly.compileStreaming(download(`${runtime}pyodide.asm.wasm`).then(asWasm));
  const library = download(`${runtime}python_stdlib.zip`);
  const index = download(`${runtime}pyodide-lock.json`).then((response) => response.json());
  scope.fetch = (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    if (url.endsWith("pyodide.asm.wasm")) return Promise.resolve(new Response());
    return url.endsWith("python_stdlib.zip") ? library : plainFetch(input, init);
  };
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = await wasm;
    return { module, instance: await watched(WebAssembly.instantiate(module, imports)) };
  };

  /** @type {Promise<import("pyodide").PyodideAPI>} */
  const starting = Promise.all([loader, memory, index]).then(([{ loadPyodide }, kept, lockFileContents]) =>
    loadPyodide({
      indexURL: runtime,
      lockFileContents,
      createPyodideModule: async (/** @type {unknown} */ settings) => {
        const module = await (await interpreter).default(settings);
        // Pyodide looks into the snapshot only after this, so it is read while the module is being linked.
        await kept?.filled;
        return module;
      },
      ...(kept ? { _loadSnapshot: kept.memory } : { _makeSnapshot: true }),
    }),
  );
  const [pyodide] = await Promise.all([starting, interpreter, wasm, library]);
  return pyodide;
}

/** @template T @param {Promise<T>} promise */
function watched(promise) {
  promise.catch(fail);
  return promise;
}

/** @param {string} url in a folder that is named by its content, so that a copy from any release will do */
async function download(url) {
  // Reading the offline copy here spares a trip through the service worker, and a second reading to count the bytes.
  const saved = await quietly(() => caches.match(url));
  if (saved) {
    report(Number(saved.headers.get("Content-Length")));
    return saved;
  }
  const response = await plainFetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  watched(count(response.clone()));
  return response;
}

/** @param {Response} response */
async function count(response) {
  const reader = response.body?.getReader();
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) report(chunk.value.length);
}

/** @param {number} bytes that have just arrived */
function report(bytes) {
  received += bytes;
  scope.postMessage({ type: "progress", received });
}

/** Some hosts mislabel WebAssembly. A well-labelled response passes as it is, so that the browser may cache its code.
 * @param {Response} response */
function asWasm(response) {
  const headers = { "Content-Type": "application/wasm" };
  return response.headers.get("Content-Type") === headers["Content-Type"]
    ? response
    : new Response(response.body, { headers });
}
