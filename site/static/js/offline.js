// Installing the site for offline use, and offering each new release.

import { confirmBriefly, notify } from "./notices.js";
import { find, ROOT } from "./site.js";

const STATES = {
  saving: "Saving for offline use…",
  ready: "Ready for offline use.",
  failed: "Not saved for offline use yet. It will try again on your next visit.",
  unavailable: "Offline use needs https, and a browser that lets sites store data.",
};

/** @param {keyof typeof STATES} state */
function say(state) {
  const status = find("#offline");
  status.dataset.offline = state;
  status.textContent = STATES[state];
}

export async function keepOffline() {
  try {
    const workers = navigator.serviceWorker;
    reloadWithNewReleases(workers);
    // Registering needs the network in some browsers, so an installed site only asks for an update.
    const known = await workers.getRegistration(ROOT);
    const registration = known?.scope === ROOT && known.active ? known : await workers.register(`${ROOT}sw.js`);
    if (registration.active) confirm(registration.active);
    else say("saving");
    const watch = () => follow(registration, registration.installing ?? registration.waiting);
    registration.addEventListener("updatefound", watch);
    watch();
    // An installed app may stay open for weeks.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && navigator.onLine) registration.update().catch(() => {});
    });
  } catch (error) {
    say(error instanceof TypeError && "serviceWorker" in navigator ? "failed" : "unavailable");
  }
}

/** Once a new release takes over, the old one's files are gone, so every open page reloads. Its link holds its inputs.
 * @param {ServiceWorkerContainer} workers */
function reloadWithNewReleases(workers) {
  let controlled = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () => {
    if (controlled) location.reload();
    controlled = true;
  });
}

/** @param {ServiceWorkerRegistration} registration @param {ServiceWorker | null} worker */
function follow(registration, worker) {
  if (!worker) return;
  const isUpdate = Boolean(registration.active) && registration.active !== worker;
  const check = () => {
    if (isUpdate && worker.state === "installed") {
      const reload = () => (navigator.serviceWorker.controller ? worker.postMessage("take over") : location.reload());
      notify("release", "A new version of Oddsmith is ready.", { label: "Reload", run: reload });
    } else if (!isUpdate && worker.state === "activated") {
      say("ready");
      confirmBriefly(STATES.ready);
    } else if (worker.state === "redundant" && !registration.active) say("failed");
  };
  worker.onstatechange = check;
  check();
}

/** @param {ServiceWorker} worker */
function confirm(worker) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: whole }) => say(whole ? "ready" : "failed");
  worker.postMessage("check", [port2]);
}
