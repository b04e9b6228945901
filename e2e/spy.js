// Runs before the site's own scripts, and notes what a test cannot see from outside.

globalThis.spy = { workers: [], blobs: new Map(), violations: [], notices: [], fileName: "" };

globalThis.Worker = class extends Worker {
  requests = [];

  constructor(...settings) {
    super(...settings);
    spy.workers.push(this);
  }

  postMessage(message) {
    this.requests.push(JSON.parse(message));
    super.postMessage(message);
  }
};

const createObjectURL = URL.createObjectURL;
URL.createObjectURL = (blob) => {
  const address = createObjectURL(blob);
  spy.blobs.set(address, blob);
  return address;
};

/** The file that a button would save. Browsers hold back a burst of real downloads. */
spy.exported = (selector) =>
  new Promise((resolve) => {
    // Found and pressed in one go, since a press on a button that a new answer has replaced would do nothing.
    const button = document.querySelector(selector);
    HTMLAnchorElement.prototype.click = function () {
      delete HTMLAnchorElement.prototype.click;
      spy.fileName = this.download;
      resolve(spy.blobs.get(this.href).text());
    };
    new MutationObserver(() => {
      const notice = document.querySelector("#notice-sharing");
      if (notice) resolve(notice.textContent);
    }).observe(document.querySelector("#notices"), { childList: true });
    button.click();
  });

// A brief notice may be gone before a test on a busy machine looks for it.
addEventListener("DOMContentLoaded", () => {
  const notices = document.querySelector("#notices");
  if (notices) new MutationObserver(() => spy.notices.push(notices.textContent)).observe(notices, { childList: true });
});

addEventListener("securitypolicyviolation", (event) => spy.violations.push(event.effectiveDirective));
