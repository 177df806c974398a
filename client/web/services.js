// What the game can ask of the page; src/platform/browser has the other end. A service is given its
// arguments and then the call's bytes. It answers with bytes, with anything that JSON can hold, or not at all.

const services = (() => {
  // Over the size of any file that the game reads, which can then say so itself.
  const MOST_READ = (64 << 20) + 1;
  let opened = [];
  let picker;

  // Each is read only once the game is ready for it, so that any number can be opened at once.
  let [lent, isReading] = [undefined, false];
  const chosen = new Map();
  function open(files) {
        chosen.clear();
    lent = undefined;
    for (const file of files) chosen.set(storage.lentPath(file.name), file);
    opened = [...chosen.keys()];
    if (opened.length > 0) borrow(opened[0]);
  }
  function borrow(path) {
    if (path !== lent && !isReading && chosen.has(path)) {
      isReading = true;
      const bytes = chosen.get(path).slice(0, MOST_READ).arrayBuffer().then((buffer) => new Uint8Array(buffer), () => undefined);
      bytes.then((bytes) => (storage.lend(path, bytes), ([lent, isReading] = [path, false])));
    }
    return path === lent || !chosen.has(path);
  }
  // Heard before the window library's own listener, which takes a name's length for its size in bytes.
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    event.stopPropagation();
    open(event.dataTransfer.files);
  }, true);

  // A page on plain http has no navigator.clipboard.
  function copyBySelecting(text) {
    const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    document.body.append(area);
    area.select();
    if (!document.execCommand("copy")) prompt("", text);
    area.remove();
    canvas.focus();
  }

  function decoded(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  return {
    facts: () => ({
      page: visit.page,
      room: decoded(location.hash.slice(1)),
      server: server && `${location.hostname}:${server.port}/#${server.fingerprint}`,
      ladder: server?.ladder ?? false,
      touch: matchMedia("(pointer: coarse)").matches,
      locales: navigator.languages,
      probed: "counterstackProbe" in window,
    }),
    localTime(unixTime) {
      const shifted = new Date((unixTime - 60 * new Date(unixTime * 1000).getTimezoneOffset()) * 1000);
      return shifted.toJSON()?.slice(0, -5).replace("T", " ") ?? "";
    },
    entropy: (count) => crypto.getRandomValues(new Uint8Array(count)),

    read: (path) => storage.get(path)?.bytes,
    modified: (path) => storage.get(path)?.modified,
        setModified: storage.setModified,
    write: storage.write,
    remove: storage.remove,
    list: storage.list,
    claim: claims.claim,
    release: claims.release,
    isClaimedHere: claims.isClaimedHere,

        prepare: jobs.prepare,
    submit: jobs.submit,
    collect: jobs.collect,
    cancel: jobs.cancel,
    ...links,
    ...devices,
    ...speakers.services,
    field: fields.show,

    asset: assets.take,
    language: (code) => language.show([code]),

    copy(text) {
      (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(() => copyBySelecting(text));
    },
    prompt: (what) => prompt(what) ?? "",

    askForFile() {
      // Safari tells of the choice only to an input that is in the page.
      picker?.remove();
      picker = element("input", { type: "file", multiple: true, hidden: true, onchange: () => open(picker.files) });
      document.body.append(picker);
      picker.click();
    },
    openedFiles: () => (opened.length > 0 && borrow(opened[0]) ? opened.splice(0) : undefined),
    borrow,
    // A folder is given as one archive.
    download(path) {
      const file = storage.get(path);
      const contents = file ? new Blob([file.bytes], { type: "application/octet-stream" }) : zip(storage.list(path).map(storage.get));
      const href = URL.createObjectURL(contents);
      element("a", { href, download: file ? path.split("/").pop() : `counterstack-${path}.zip` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    downloadBytes(name, bytes) {
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },

    askToStay: () => storage.askToStay(),
    // A test that defines counterstackProbe is told where the controls are.
    frameDrawn(controls, isPlaying) {
      fields.sweep();
      visit.notePlay(isPlaying);
      window.counterstackProbe?.(controls, isPlaying);
      return storage.trouble();
    },
    fullScreen() {
      const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
      change?.catch(() => {});
    },
    go(url) {
      if (/^https?:/i.test(url)) location.assign(url);
    },
    room: visit.room,
    wentBack: visit.wentBack,
    fail: (kind, detail) => fail(kind, detail),
  };
})();
