// The times of keys and touches, what is printed on the keys, gamepads and sound.

const devices = (() => {
  const [witnessed, labels, sounds] = [[], new Map(), new Map()];
  let speakers;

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

  // A page may make a sound only once the player has done something.
  function wakeSpeakers() {
    try {
      speakers ??= new AudioContext({ latencyHint: "interactive" });
      if (speakers.state !== "running") speakers.resume().catch(() => {});
    } catch {
      speakers = undefined;
    }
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
      for (const kind of ["keydown", "mousedown", "touchend"]) window.addEventListener(kind, wakeSpeakers, true);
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

    learnSound: (cue, rate, bytes) => void sounds.set(cue, { rate, samples: new Float32Array(bytes.buffer) }),
    playSound(cue, gain, pan, playbackRate) {
      if (!speakers && navigator.userActivation?.hasBeenActive) wakeSpeakers();
      // OBS needs no press first. A browser does, and a screen has nothing else listening for one.
      if (projector.isOn && (!speakers || (speakers.state === "suspended" && navigator.userActivation?.hasBeenActive))) wakeSpeakers();
      if (speakers?.state !== "running") return;
      const sound = sounds.get(cue);
      if (!sound.buffer) {
        sound.buffer = speakers.createBuffer(1, sound.samples.length, sound.rate);
        sound.buffer.copyToChannel(sound.samples, 0);
      }
      const source = new AudioBufferSourceNode(speakers, { buffer: sound.buffer, playbackRate });
      source.connect(new GainNode(speakers, { gain })).connect(new StereoPannerNode(speakers, { pan })).connect(speakers.destination);
      source.start();
    },
  };
})();
