// The game's files. They are all held in memory, so that reading is immediate, and IndexedDB follows.

const storage = (() => {
  const RETRY_MS = 3000;
  // Files that the player has opened are only lent to the game, which copies what it wants to keep.
  const LENT = "opened/";
  // Under this key in localStorage is what the database had not confirmed when the page was last hidden.
  const [SPARE, spareKey] = ["counterstack unsaved ", `counterstack unsaved ${Math.random()}`];
  const files = new Map();
  // The latest change to each path, until the database has it. A deleted file has no bytes.
  const unsaved = new Map();
  const otherTabs = new BroadcastChannel("counterstack files");
  // The paths that other tabs have changed while this one is still reading the database.
  let newer = new Set();
  let database = null;
  let [trouble, retry, hasAskedToStay] = [undefined, undefined, false];

  const outcome = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const note = (file) => (file.bytes ? files.set(file.path, file) : files.delete(file.path));
  otherTabs.onmessage = ({ data: file }) => {
    note(file);
    newer?.add(file.path);
    unsaved.delete(file.path);
  };

  function store(file) {
    const fail = (error) => {
      trouble = error?.name === "QuotaExceededError" ? "full" : "refused";
      retry ??= setTimeout(() => ((retry = undefined), unsaved.forEach(store)), RETRY_MS);
    };
    try {
      const change = database.transaction("files", "readwrite");
      const table = change.objectStore("files");
      file.bytes ? table.put(file) : table.delete(file.path);
      change.onabort = () => fail(change.error);
      change.oncomplete = () => {
        if (unsaved.get(file.path) === file) unsaved.delete(file.path);
        if (unsaved.size > 0) return;
        trouble = undefined;
        keepSpare();
      };
      change.commit?.();
    } catch (error) {
      fail(error);
    }
  }

  function keep(path, bytes, modified = Date.now()) {
    const file = { path, bytes, modified };
    note(file);
    unsaved.set(path, file);
    otherTabs.postMessage(file);
    store(file);
  }

  // A browser may drop what a closing page has sent to its database. localStorage takes it at once.
  function keepSpare() {
    const asText = (file) => ({ ...file, bytes: file.bytes && Array.from(file.bytes, (byte) => String.fromCharCode(byte)).join("") });
    // A piece of music would not fit, and would keep the rest out.
    const small = [...unsaved.values()].filter(({ path }) => !/^(music|sounds)\//.test(path));
    try {
      small.length > 0 ? localStorage.setItem(spareKey, JSON.stringify(small.map(asText))) : localStorage.removeItem(spareKey);
    } catch {
      // The database is still trying.
    }
  }

  function recoverSpares() {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(SPARE))) {
      for (const { path, bytes, modified } of JSON.parse(localStorage.getItem(key)) ?? []) {
        const isNews = modified >= (files.get(path)?.modified ?? 0) && !newer.has(path);
        if (isNews) keep(path, bytes && Uint8Array.from(bytes, (c) => c.charCodeAt(0)), modified);
      }
      keepSpare();
      localStorage.removeItem(key);
    }
  }

  return {
    async open() {
      try {
        const request = indexedDB.open("counterstack", 1);
        request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "path" });
        database = await outcome(request);
        const all = await outcome(database.transaction("files").objectStore("files").getAll());
        all.filter(({ path }) => !newer.has(path)).forEach(note);
        recoverSpares();
      } catch {
        trouble = database ? trouble : "refused";
      }
      newer = undefined;
    },

    lentPath: (name) => LENT + name.replaceAll("/", "_"),
    lend(path, bytes) {
      [...files.keys()].filter((path) => path.startsWith(LENT)).forEach((path) => files.delete(path));
      note({ path, bytes, modified: Date.now() });
    },

    setModified: (path, time) => void (files.has(path) && keep(path, files.get(path).bytes, time)),
    write: (path, bytes) => keep(path, bytes),
    remove: (path) => keep(path, undefined),
    get: (path) => files.get(path),
    list: (folder) => [...files.keys()].filter((path) => path.startsWith(`${folder}/`) && !path.includes("/", folder.length + 1)),
    keepSpare,

    // "full" or "refused", while something waits to be stored.
    trouble: () => trouble,

    // Or the browser may clear it when its disk runs low. Firefox asks the player, so this waits for something to keep.
    askToStay() {
      if (hasAskedToStay || !files.has("library.json")) return;
      hasAskedToStay = true;
      navigator.storage?.persist?.().catch(() => {});
    },
  };
})();
