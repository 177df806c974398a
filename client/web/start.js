// Downloads the game, joins it to the page's services and to miniquad's gl.js, and runs it.

const LONGEST_WAIT_FOR_WORDS_MS = 8000;
const cover = document.getElementById("cover");
// How to reach the server that the page came from. A static host has none.
let server = null;

// Shows one of the sections of index.html in place of the game. The first failure is the cause.
function fail(kind, detail) {
  if (cover.dataset.state === "failed") return;
  cover.dataset.state = "failed";
  document.getElementById(kind).className = "shown";
  document.getElementById("detail").textContent = detail ?? "";
  window.blocking_event_loop = true;
  projector.failed();
}

// Files are compressed by the build, so they are as small from any host. Some hosts unpack them on the way.
async function download(file, onProgress) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let chunk, count = 0; !(chunk = await reader.read()).done; ) {
    chunks.push(chunk.value);
    count += chunk.value.length;
    onProgress?.(count);
  }
  const whole = new Blob(chunks);
  const [first, second] = new Uint8Array(await whole.slice(0, 2).arrayBuffer());
  const plain = first === 0x1f && second === 0x8b ? whole.stream().pipeThrough(new DecompressionStream("gzip")) : whole;
  return new Uint8Array(await new Response(plain).arrayBuffer());
}

let unpacker;
async function downloadXz(file, onProgress) {
  unpacker ??= download("unpack-@MARK@.wasm.gz").then((bytes) => WebAssembly.compile(bytes));
  const [packed, program] = await Promise.all([download(file, onProgress), unpacker]);
  const { memory, bytes, unpack } = (await WebAssembly.instantiate(program)).exports;
  const view = (length, at = bytes(length)) => new Uint8Array(memory.buffer, at, length);
  view(packed.length).set(packed);
  const length = unpack();
  if (length === 0) throw new Error(`${file} is damaged`);
  return view(length).slice();
}

async function findServer() {
  const found = await fetch("server.json").then((response) => response.json()).catch(() => null);
  server = found?.fingerprint ? found : null;
}

function bridge() {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  const bytesAt = (at, length) => new Uint8Array(wasm_memory.buffer, at, length);
  let held;
  return {
    page_now: () => performance.now(),
    page_take: (at) => bytesAt(at, held.length).set(held),
    page_call(json, jsonLength, at, length) {
      const [name, ...given] = JSON.parse(decoder.decode(bytesAt(json, jsonLength)));
      const answer = services[name](...given, bytesAt(at, length).slice());
      if (answer === undefined) return -1;
      held = answer instanceof Uint8Array ? answer : encoder.encode(JSON.stringify(answer));
      return held.length;
    },
  };
}

async function start() {
  if (!window.WebAssembly || !window.DecompressionStream) return fail("old");
  const graphics = canvas.getContext("webgl");
  const extensions = ["OES_vertex_array_object", "WEBGL_depth_texture"];
  const canDraw = () => extensions.every((name) => graphics?.getExtension(name));
  if (!canDraw()) return fail("webgl");
  projector.prepare(graphics);
  let program;
  try {
    const progress = (bytes) => (document.getElementById("loading").value = bytes);
    const game = downloadXz("game-@MARK@.wasm.xz", progress).then((bytes) => WebAssembly.compile(bytes));
    const stored = storage.open();
    const words = stored.then(language.fetch);
    [program] = await Promise.all([game, stored, claims.callTheRoll(), findServer()]);
    // The game starts in English rather than never.
    await Promise.race([words, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_FOR_WORDS_MS))]);
  } catch (error) {
    // A download is checked as it is unpacked, so this is a browser without vector instructions.
    if (error instanceof WebAssembly.CompileError) return fail("old");
    return fail("download", error.message);
  }
  Object.assign(importObject.env, bridge());
  wasm_exports = (await WebAssembly.instantiate(program, importObject)).exports;
    // A graphics process that cannot start gives a context first, and fails a moment later.
  if (!canDraw()) return fail("webgl");
  wasm_memory = wasm_exports.memory;
  jobs.use(program);
  assets.prefetchSoon();
  speakers.use(program);
  cover.dataset.state = "playing";
  wasm_exports.main();
  new ResizeObserver(() => window.onresize?.()).observe(canvas);
  canvas.focus();
}

language.show(navigator.languages);
document.getElementById("reload").onclick = () => location.reload();
// A phone takes the graphics from a page that it has put aside. The game returns to its room or its saved match.
canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
canvas.addEventListener("webglcontextrestored", () => location.reload());
canvas.oncontextmenu = (event) => event.preventDefault();
// Safari zooms on a pinch whatever the viewport says.
document.addEventListener("gesturestart", (event) => event.preventDefault());
// A browser extension's errors come here too, and are no reason to stop.
window.onerror = (message, file) => void (/^wasm:|page-\w+\.js$/.test(file) && fail("crash", message));
start().catch((error) => fail("crash", error.message));
