// The times of keys and touches, what is printed on the keys, and gamepads.

const devices = (() => {
  const [witnessed, labels] = [[], new Map()];

  function learnLabel(printed, code) {
    const name = code.replace(/^(Key|Digit)/, "").replace(/^Bracket(.*)/, "$1Bracket").replace("Quote", "Apostrophe").replace("Backquote", "GraveAccent");
    if (/^\S$/u.test(printed) && !code.startsWith("Numpad")) labels.set(name, printed < "\x7f" ? printed.toUpperCase() : printed);
  }

  // Safari stamps a gamepad in seconds since the machine started. The least lag that has been seen
  // brings that to the page's clock. Any stamp is believed only if it falls about since the last look.
  const stamps = new Map();
  let [lookedAt, lag] = [Infinity, Infinity];
  function padTime({ index, timestamp }, now) {
    const isRecent = (time) => time >= lookedAt - 20 && time <= now;
    if (stamps.get(index) === timestamp || !timestamp) return now;
    stamps.set(index, timestamp);
    if (isRecent(timestamp)) return timestamp;
    if (!isRecent(timestamp * 1000 + lag)) lag = now - timestamp * 1000;
    return timestamp * 1000 + lag;
  }

  return {
    watchKeyboard() {
      const witness = (name, what, tell = wasm_exports[name]) => ({
        [name](...given) {
          witnessed.push([what, window.event?.timeStamp ?? performance.now()]);
          tell(...given);
        },
      });
      wasm_exports = { ...wasm_exports, ...witness("key_down", "Down"), ...witness("key_up", "Up"), ...witness("touch", "Touch") };
      // Few browsers tell the layout. In the others, a key is learnt when it is first pressed.
      navigator.keyboard?.getLayoutMap().then((layout) => layout.forEach(learnLabel), () => {});
      window.addEventListener("keydown", ({ key, code, shiftKey, altKey }) => code && !shiftKey && !altKey && learnLabel(key, code), true);
    },
    witnessed: () => witnessed.splice(0),
    keyLabel: (name) => labels.get(name),

    gamepads() {
      try {
        const [pads, now] = [[...navigator.getGamepads()].filter((pad) => pad?.connected), performance.now()];
        const described = pads.map((pad) => [pad.index, pad.id, padTime(pad, now), pad.buttons.map(({ value }) => value), pad.axes]);
        lookedAt = now;
        return described;
      } catch {
        return undefined;
      }
    },
  };
})();
