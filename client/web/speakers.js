// Sound. A worker computes the game's clips and music, and the browser decodes the player's own and mixes them all.
// The figures for fades, levelling and the ceiling are those of src/platform/desktop.

const speakers = (() => {
  // Music is queued some seconds ahead: few, so that it follows the match, and more once slow frames have left a gap.
  const [BLOCK, SHORTEST_STRETCH, LEAST_AHEAD, MOST_AHEAD] = [32, 0.08, 0.5, 3];
  const [KNEE, CEILING, LOUDEST_SUM] = [0.6, 0.8, 4];
  const [MUSIC_LOUDNESS, MOST_GAIN, HIGHEST_PEAK] = [0.09, 4, 0.9];
  const [clips, answers, news] = [[], [], []];
  let [ownClips, layers, gain, ahead] = [[], 0, 0, LEAST_AHEAD];
  let program, worker, context, output, music, deck, rate, limits, clipsMade, verdict;

  // A worker that cannot be had leaves the game silent, and no worse.
  const make = (sound, job = new Uint8Array()) => new Promise((resolve) => {
    answers.push(resolve);
    worker.postMessage({ sound, job });
  });

  function bufferOf(samples, sampleRate, numberOfChannels = 1) {
    const buffer = new AudioBuffer({ length: samples.length / numberOfChannels, sampleRate, numberOfChannels });
    for (let side = 0; side < numberOfChannels; side++) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < channel.length; at++) channel[at] = samples[at * numberOfChannels + side];
    }
    return buffer;
  }

  // A page may make a sound only once the player has done something.
  function wake() {
    if (!worker || document.hidden) return;
    try {
      if (!context) {
        context = new AudioContext({ latencyHint: "interactive" });
        const limited = (level, over = Math.abs(level) - KNEE) => (over > 0 ? Math.sign(level) * (KNEE + (CEILING - KNEE) * Math.tanh(over / (CEILING - KNEE))) : level);
        const curve = Float32Array.from({ length: 2049 }, (_, at) => limited((at / 1024 - 1) * LOUDEST_SUM));
        [output, music] = [1 / LOUDEST_SUM, gain].map((gain) => new GainNode(context, { gain }));
        music.connect(output).connect(new WaveShaperNode(context, { curve })).connect(context.destination);
      }
      if (context.state !== "running") context.resume().catch(() => {});
    } catch {
      context = undefined;
    }
  }
  for (const kind of ["keydown", "mousedown", "touchend"]) window.addEventListener(kind, wake, true);

  // OBS needs no press first, and a gamepad's press is no event.
  function isAwake() {
    const mayWake = navigator.userActivation?.hasBeenActive;
    if (context ? projector.isOn && mayWake && context.state === "suspended" : projector.isOn || mayWake) wake();
    return context?.state === "running";
  }

  const glide = ({ gain }, to, seconds) => gain.setTargetAtTime(to, context.currentTime, seconds);

  // A hidden page is silent, and its music goes on from the same place afterwards.
  document.addEventListener("visibilitychange", () => {
    if (!context) return;
    glide(music, document.hidden ? 0 : gain, 0.02);
    document.hidden ? setTimeout(() => document.hidden && context.suspend(), 150) : wake();
  });

  function stopMusic() {
    const old = deck;
    deck = undefined;
    if (!old) return;
    glide(old, 0, 0.1);
    setTimeout(() => (old.source?.stop(), old.disconnect()), 1000);
  }

  function newDeck() {
    stopMusic();
    deck = new GainNode(context, { gain: 0 });
    deck.connect(music);
    return deck;
  }

  // Stretches join exactly because they have the device's own rate, and start on whole frames.
  async function playScore(score) {
    const [own, { sampleRate }] = [newDeck(), context];
    glide(own, 1, 0.005);
    for (let frame = 0; deck === own && cover.dataset.state === "playing"; ) {
      const lacking = Math.min(context.currentTime + ahead - frame / sampleRate, ahead);
      const blocks = Math.floor((lacking * sampleRate) / BLOCK);
      if (lacking < SHORTEST_STRETCH) {
        await new Promise((resolve) => setTimeout(resolve, 30));
        continue;
      }
      const buffer = bufferOf(await make([layers, blocks, sampleRate], score), sampleRate, 2);
      const isLate = frame / sampleRate < context.currentTime + 0.01;
      ahead = isLate && !score ? Math.min(2 * ahead, MOST_AHEAD) : Math.max(ahead - lacking / 100, LEAST_AHEAD);
      if (isLate) frame = Math.ceil((context.currentTime + 0.1) * sampleRate);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(own);
      source.start(frame / sampleRate);
      [frame, score] = [frame + buffer.length, undefined];
    }
  }

  // The peak, and the loudness of the loudest `seconds`. It lets frames run meanwhile.
  async function measure(samples, seconds) {
    const [length, pull] = [Math.floor(seconds * rate), 9000 / rate];
    const found = { peak: 0, loudest: 0, dull: 0 };
    const scan = (stretch, { peak, dull } = found) => {
      let energy = 0;
      for (let at = 0; at < stretch.length; at++) {
        const level = stretch[at];
        dull += pull * (level + 1e-9 - dull);
        energy += (level + 0.6 * (level - dull)) ** 2;
        peak = Math.max(peak, Math.abs(level));
      }
      Object.assign(found, { peak, dull, loudest: Math.max(found.loudest, energy) });
    };
    for (let from = 0, restedAt = performance.now(); from < samples.length; from += length) {
      scan(samples.subarray(from, from + length));
      if (performance.now() > restedAt + 2) restedAt = await new Promise((resolve) => setTimeout(() => resolve(performance.now())));
    }
    return [found.peak, Math.sqrt(found.loudest / length)];
  }
  const gainFor = ([peak, loudness], wanted) => Math.min(wanted / loudness, HIGHEST_PEAK / peak, MOST_GAIN);
  const channelsOf = (buffer) => Array.from({ length: buffer.numberOfChannels }, (_, side) => buffer.getChannelData(side));

  // What it throws is the name of a fault.
  async function decode(path, isClip) {
    const bytes = storage.get(path)?.bytes;
    if (!bytes) throw "unreadable";
    if (bytes.length > limits.bytes) throw "too large";
    const [longest, tooLong] = isClip ? [limits.clip, "too long for a clip"] : [limits.music, "too long for music"];
    const upTo = (length) => new OfflineAudioContext(1, 1, rate).decodeAudioData(bytes.slice(0, length).buffer).catch(() => {});
    // A browser decodes a file whole, and an hour would take gigabytes. The start of a large one gives that away.
    if (bytes.length > 4 << 20 && (await upTo(bytes.length >> 4))?.duration > longest / 10) throw tooLong;
    const buffer = await upTo(bytes.length);
    if (!buffer) throw "not sound";
    if (buffer.duration > longest) throw tooLong;
    const measures = await Promise.all(channelsOf(buffer).map((samples) => measure(samples, 0.4)));
    if (!measures.some(([peak]) => peak > 0.001)) throw "silent";
    return { buffer, level: Math.min(...measures.map((it) => gainFor(it, MUSIC_LOUDNESS))) };
  }
  const nameOf = (fault) => (typeof fault === "string" ? fault : "not sound");

  async function playRecording(path, loop) {
    const own = newDeck();
    // Someone who steps through their music does not have each piece decoded on the way.
    await new Promise((resolve) => setTimeout(resolve, 250));
    if (deck !== own) return;
    const { buffer, level } = await decode(path, false);
    if (deck !== own) return;
    own.source = new AudioBufferSourceNode(context, { buffer, loop });
    own.source.onended = () => deck === own && news.push([path, ""]);
    own.source.connect(own);
    own.source.start();
    glide(own, level, 0.005);
  }

  // In one channel, as loud as the game's own, and without the silence that would make it late.
  async function ownClip(path, usual) {
    const channels = channelsOf((await decode(path, true)).buffer);
    const mono = channels[0].map((level, at) => (level + (channels[1]?.[at] ?? level)) / 2);
    const [peak] = await measure(mono, 0.1);
    const samples = mono.subarray(Math.max(mono.findIndex((level) => Math.abs(level) > peak / 100), 0));
    const level = gainFor(await measure(samples, 0.1), (await measure(usual.getChannelData(0), 0.1))[1]);
    return bufferOf(samples.map((it, at) => it * level * Math.min((samples.length - 1 - at) / 96, 1)), rate);
  }

  const services = {
    openSpeakers(count, clipRate, bytes, music, clip) {
      [rate, limits, worker] = [clipRate, { bytes, music, clip }, new Worker("worker-@MARK@.js")];
      worker.onmessage = ({ data: { result } }) => answers.shift()(new Float32Array(result.buffer));
      worker.onerror = (error) => error.preventDefault();
      worker.postMessage({ program });
      clipsMade = Promise.all(Array.from({ length: count }, async (_, clip) => (clips[clip] = bufferOf(await make([clip, 0, rate]), rate))));
    },
    speakersAreAwake: isAwake,
    playSound(clip, gain, pan, playbackRate) {
      const buffer = ownClips[clip] ?? clips[clip];
      if (!isAwake() || !buffer) return;
      const source = new AudioBufferSourceNode(context, { buffer, playbackRate });
      source.connect(new GainNode(context, { gain })).connect(new StereoPannerNode(context, { pan })).connect(output);
      source.start();
    },
    async usePack(files) {
      const pack = (ownClips = []);
      await clipsMade;
      for (const [clip, path] of files) pack[clip] = await ownClip(path, clips[clip]).catch((fault) => void news.push([path, nameOf(fault)]));
    },
    stopMusic,
    playScore,
    playRecording: (path, loop) => void playRecording(path, loop).catch((fault) => news.push([path, nameOf(fault)])),
    mixMusic(newGain, newLayers) {
      [gain, layers] = [newGain, newLayers];
      if (context && !document.hidden) glide(music, gain, 0.1);
    },
    soundNews: () => news.shift(),
    audition(path) {
      const own = (verdict = {});
      decode(path, false).then(({ buffer }) => (own.is = [`${buffer.duration}`, ""]), (fault) => (own.is = ["", nameOf(fault)]));
    },
    verdict: () => verdict.is,
    bytesOfRecordings: () => ["music", "sounds/mine"].flatMap(storage.list).reduce((sum, path) => sum + storage.get(path).bytes.length, 0),
  };
  return { services, use: (module) => (program = module) };
})();
