// The game's files. They are all held in memory, so that reading is immediate, and IndexedDB follows.

const storage = (() => {
  const CAP_MIB = 32;
  // Files that the player has opened are only lent to the game, which copies what it wants to keep.
  const LENT = "opened/";
  const files = new Map();
  const otherTabs = new BroadcastChannel("counterstack files");
  let database = null;
  let failed = false;

  const outcome = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const note = (path, file) => (file ? files.set(path, file) : files.delete(path));
  otherTabs.onmessage = ({ data: [path, file] }) => note(path, file);

  function keep(path, file) {
    note(path, file);
    otherTabs.postMessage([path, file]);
    try {
      const change = database.transaction("files", "readwrite");
      change.onabort = () => (failed = true);
      const store = change.objectStore("files");
      file ? store.put(file) : store.delete(path);
      change.commit?.();
    } catch {
      failed ||= database !== null;
    }
  }

  return {
    async open() {
      try {
        const request = indexedDB.open("counterstack", 1);
        request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "path" });
        database = await outcome(request);
        const all = await outcome(database.transaction("files").objectStore("files").getAll());
        all.forEach((file) => note(file.path, file));
      } catch {
        failed = true;
      }
    },

    // Returns the cap if there is no room. A file may always shrink.
    write(path, bytes) {
      const size = (file) => (file && !file.path.startsWith(LENT) ? file.bytes.length : 0);
      const growth = bytes.length - size(files.get(path));
      const total = [...files.values()].reduce((sum, file) => sum + size(file), growth);
      // Replays stop short of the cap, so that settings and records can still be saved.
      const room = (CAP_MIB - Number(path.endsWith(".csreplay"))) * 2 ** 20;
      if (growth > 0 && total > room) return CAP_MIB;
      keep(path, { path, bytes, modified: Date.now() });
    },

    lend(name, bytes) {
      [...files.keys()].filter((path) => path.startsWith(LENT)).forEach((path) => note(path));
      const path = LENT + name.replaceAll("/", "_");
      note(path, { path, bytes, modified: Date.now() });
      return path;
    },

    remove: (path) => keep(path, undefined),
    get: (path) => files.get(path),
    paths: () => [...files.keys()],

    // Whether something could not be kept, since this was last asked.
    hasFailed() {
      const had = failed;
      failed = false;
      return had;
    },
  };
})();
