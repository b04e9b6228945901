// Runs Python. Each message from the page is a request for the bridge.

const scope = /** @type {DedicatedWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const plainFetch = scope.fetch.bind(scope);
let received = 0;

/** @param {string} runtime Pyodide's folder @param {string} archive the package */
export async function start(runtime, archive) {
  const respond = await load(runtime, archive);
  scope.onmessage = ({ data }) => {
    scope.postMessage({ type: "started" });
    try {
      scope.postMessage({ type: "reply", reply: respond(data) });
    } catch (error) {
      fail(error);
    }
  };
  scope.postMessage({ type: "ready" });
}

/** @param {unknown} error */
function fail(error) {
  scope.postMessage({ type: "failed", reason: String(error) });
}

/** @param {string} runtime @param {string} archive @returns {Promise<(request: string) => string>} */
async function load(runtime, archive) {
  // Pyodide only logs a failed download and then waits for ever, so every download goes through our own watch.
  const wasm = download(`${runtime}pyodide.asm.wasm`);
  const library = download(`${runtime}python_stdlib.zip`);
  scope.fetch = (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    if (url.endsWith("pyodide.asm.wasm")) return wasm.then(asWasm);
    return url.endsWith("python_stdlib.zip") ? library : plainFetch(input, init);
  };
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (source, imports) => watched(instantiate(source, imports));

  const interpreter = import(`${runtime}pyodide.asm.js`);
  /** @type {Promise<import("pyodide").PyodideAPI>} */
  const starting = import(`${runtime}pyodide.js`).then(({ loadPyodide }) =>
    loadPyodide({
      indexURL: runtime,
      createPyodideModule: async (/** @type {unknown} */ settings) => (await interpreter).default(settings),
    }),
  );
  const bytes = download(archive).then((response) => response.arrayBuffer());
  const [pyodide, zip] = await Promise.all([starting, bytes, interpreter, wasm, library]);
  pyodide.FS.writeFile("/oddsmith.zip", new Uint8Array(zip));
  pyodide.pyimport("sys").path.insert(0, "/oddsmith.zip");
  return pyodide.pyimport("oddsmith.bridge").respond;
}

/** @template T @param {Promise<T>} promise */
function watched(promise) {
  promise.catch(fail);
  return promise;
}

/** @param {string} url */
async function download(url) {
  const response = await plainFetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  watched(count(response.clone()));
  return response;
}

/** @param {Response} response */
async function count(response) {
  const reader = response.body?.getReader();
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    received += chunk.value.length;
    scope.postMessage({ type: "progress", received });
  }
}

/** Some hosts mislabel WebAssembly. A well-labelled response passes as it is, so that the browser may cache its code.
 * @param {Response} response */
function asWasm(response) {
  const headers = { "Content-Type": "application/wasm" };
  return response.headers.get("Content-Type") === headers["Content-Type"]
    ? response
    : new Response(response.body, { headers });
}
