// A second copy of the program, which only thinks or makes sound. Its first message is the program and any weights; the rest are jobs.

let game, held, result;

onmessage = ({ data: { program, weights, id, job, sound } }) => {
  if (program) {
    const bytesAt = (at, length) => new Uint8Array(game.memory.buffer, at, length);
    const unreachable = ({ name }) => [name, () => { throw new Error(`a worker has no ${name}`); }];
    const env = {
      ...Object.fromEntries(WebAssembly.Module.imports(program).map(unreachable)),
      page_now: () => performance.now(),
      page_take: (at) => bytesAt(at, held.length).set(held),
      page_call: (_json, _jsonLength, at, length) => ((result = bytesAt(at, length).slice()), -1),
    };
    game = new WebAssembly.Instance(program, { env }).exports;
    held = weights;
    return weights && game.counterstack_weights(weights.length);
  }
  held = job;
  sound ? game.counterstack_sound(job.length, ...sound) : game.counterstack_work(job.length);
  postMessage({ id, result }, [result.buffer]);
};
