// The files that the game fetches when it first wants them; src/platform/asset.rs has the other end.

const assets = (() => {
  const RETRY_MS = 10_000;
  const PREFETCH_AFTER_MS = 10_000;
  const SMALL = ["@SOON@"];
  const [asked, arrived] = [new Map(), new Map()];
  const nameOf = (path) => path.split("/").slice(-2).join(".");

  // Settles once it has arrived or failed.
  function fetch(path) {
    const name = nameOf(path);
    if (!asked.has(name)) {
      const retry = () => setTimeout(() => asked.delete(name), RETRY_MS);
      asked.set(name, downloadXz(`asset-@MARK@.${name}.xz`).then((bytes) => void arrived.set(name, bytes), retry));
    }
    return asked.get(name);
  }

  return {
    fetch,
    // It is handed over once, and the game keeps it.
    take(path) {
      fetch(path);
      const bytes = arrived.get(nameOf(path));
      arrived.delete(nameOf(path));
      return bytes;
    },
    prefetchSoon: () => setTimeout(() => SMALL.forEach(fetch), PREFETCH_AFTER_MS),
  };
})();
