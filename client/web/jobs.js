// Hands the CPU's and the review's thinking to workers, each of which runs worker.js.

const jobs = (() => {
  // One core is left for the frames.
  const MOST_WORKERS = Math.min(Math.max((navigator.hardwareConcurrency ?? 2) - 1, 1), 4);
  const idle = [];
  // Every job that is still wanted, and its result once it has one.
  const results = new Map();
  let waiting = [];
  let [program, hired, count] = [null, 0, 0];

  function hire() {
    const worker = new Worker("worker-@MARK@.js");
    worker.onerror = (error) => fail(error.message ? "crash" : "download", error.message ?? "worker.js");
    worker.onmessage = ({ data: { id, result } }) => {
      if (results.has(id)) results.set(id, result);
      idle.push(worker);
      dispatch();
    };
    worker.postMessage({ program });
    hired += 1;
    return worker;
  }

  function dispatch() {
    while (waiting.length > 0 && (idle.length > 0 || hired < MOST_WORKERS)) {
      (idle.pop() ?? hire()).postMessage(waiting.shift());
    }
  }

  return {
    // The first worker is hired now, so that offline play needs nothing more from the network.
    use(module) {
      program = module;
      idle.push(hire());
    },
    submit(isUrgent, job) {
      const firstOther = waiting.findIndex((other) => !other.isUrgent);
      waiting.splice(isUrgent && firstOther >= 0 ? firstOther : waiting.length, 0, { id: ++count, job, isUrgent });
      results.set(count, undefined);
      dispatch();
      return count;
    },
    collect(id) {
      const result = results.get(id);
      if (result) results.delete(id);
      return result;
    },
    cancel(id) {
      if (results.delete(id)) waiting = waiting.filter((job) => job.id !== id);
    },
  };
})();
