// A copy of Python's memory as it is just after starting, which spares later starts from importing anything.
// It is made on the device, since shipping one would double the download. Where storage fails, Python starts afresh.

/** @param {string} root the site's address @param {string} app the release's folder, named by all that Python loads */
export function snapshotOf(root, app) {
  const cacheName = `oddsmith-python ${root}`;
  const address = `${app}memory`;
  return {
    recall: () => quietly(() => caches.match(address, { cacheName })),
    forget: () => quietly(() => caches.delete(cacheName)),
    /** It replaces that of any other release. @param {() => Uint8Array} copy may fail where memory is short */
    keep: (copy) =>
      quietly(async () => {
        const memory = copy();
        await caches.delete(cacheName);
        await (await caches.open(cacheName)).put(address, new Response(/** @type {BodyInit} */ (memory)));
      }),
  };
}

/** @template T @param {() => Promise<T>} useStorage */
async function quietly(useStorage) {
  try {
    return await useStorage();
  } catch {
    return undefined;
  }
}
