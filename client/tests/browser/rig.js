// Real servers, real desktop games and real headless Chromium, all on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const TARGET = process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target");
export const PAGE = path.join(TARGET, "web");
export const PROGRAMS = process.env.COUNTERSTACK_PROGRAMS ?? path.join(TARGET, "debug");

const phone = (width, height) => ({ viewport: { width, height }, isMobile: true, hasTouch: true });
// A tab has half as many pixels each way unless it is given this, since drawing them in software is most of a test's time.
export const SHARP = { deviceScaleFactor: 1 };
export const SCREENS = {
  upright: phone(390, 844),
  sideways: phone(844, 390),
  desktop: { viewport: { width: 1280, height: 720 } },
};

// Polls until `probe` has an answer. The limit only turns a hang into a failure.
export async function eventually(what, probe) {
  for (const started = Date.now(); Date.now() - started < 60_000; await sleep(50)) {
    const answer = await probe();
    if (answer) return answer;
  }
  assert.fail(`gave up waiting for ${what}`);
}

export async function freePort() {
  const listener = net.createServer();
  await new Promise((resolve) => listener.listen(0, "127.0.0.1", resolve));
  const { port } = listener.address();
  await new Promise((resolve) => listener.close(resolve));
  return port;
}

// Any static host, with the page in a folder. It counts the bytes that it sends.
export async function staticHost(t) {
  const host = { sent: 0, asked: [] };
  const server = http.createServer(({ url }, response) => {
    const name = url.replace("/games/", "") || "index.html";
    const kind = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }[path.extname(name)];
    if (!fs.readdirSync(PAGE).includes(name)) return response.writeHead(404).end();
    const contents = fs.readFileSync(path.join(PAGE, name));
    host.sent += contents.length;
    host.asked.push(name);
    response.writeHead(200, { "content-type": kind ?? "application/octet-stream" }).end(contents);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}/games/` });
}

// Owns all that one test starts.
export class Rig {
  #cleanUps = [];
  #tabs = [];
  #programs = [];

  constructor(test) {
    test?.after(() => {
      if (test.error) this.#programs.forEach(({ command, log }) => test.diagnostic(`${command}: ${log.slice(-2000)}`));
      return this.close();
    });
  }

  async close() {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    assert.deepEqual(this.#tabs.flatMap((tab) => tab.faults), []);
  }

  folder() {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "counterstack-"));
    this.#cleanUps.push(() => fs.rmSync(folder, { recursive: true, maxRetries: 3 }));
    return folder;
  }

  #spawn(command, args, env, signal) {
    const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    const started = { command, output: "", log: "", ended: new Promise((resolve) => child.on("close", resolve)) };
    child.stdout.on("data", (text) => (started.output += text));
    child.stderr.on("data", (text) => (started.log += text));
    this.#programs.push(started);
    this.#cleanUps.push(() => (child.kill(signal), started.ended));
    return started;
  }

  // One of our programs, with a folder of its own.
  start(program, args, env = {}) {
    const home = this.folder();
    const started = this.#spawn(path.join(PROGRAMS, program), args, { COUNTERSTACK_HOME: home, LANGUAGE: "en", ALSA_CONFIG_PATH: "/dev/null", ...env }, "SIGKILL");
    const replays = path.join(home, "replays");
    const names = () => (fs.existsSync(replays) ? fs.readdirSync(replays) : []);
    started.replays = () => names().filter((name) => name.endsWith(".csreplay")).map((name) => path.join(replays, name));
    return started;
  }

  async server(...args) {
    const [port, metrics] = [await freePort(), await freePort()];
    const address = `127.0.0.1:${port}`;
    const flags = ["--listen", address, "--web", address, "--page", PAGE, "--metrics", `127.0.0.1:${metrics}`];
    const server = this.start("counterstack-server", [...flags, ...args]);
    await eventually("the server", () => server.output.includes("In a browser"));
    const connections = async (transport) => {
      const text = await (await fetch(`http://127.0.0.1:${metrics}/metrics`)).text();
      return Number(text.match(new RegExp(`transport="${transport}"} (\\d+)`))?.[1] ?? 0);
    };
    return { port, address, connections };
  }

  // The desktop game, in a real window.
  async desktop(...args) {
    // The game asks about the screen and hangs up before it opens its window. A reset then would turn it away.
    const flags = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
    const xvfb = this.#spawn("Xvfb", flags, {}, "SIGTERM");
    const DISPLAY = `:${await eventually("a display", () => xvfb.output.trim())}`;
    const game = this.start("counterstack", args, { DISPLAY });
    game.tool = (name, ...args) => execFileSync(name, args, { env: { ...process.env, DISPLAY } });
    return game;
  }

  // `lan.test` stands for a plain-http address on a LAN, where a browser has no WebTransport.
  async tab(screen, { args = [], ...options } = {}) {
    const { DISPLAY: _, ...env } = process.env;
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
      args: ["--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...args],
      env,
    });
    this.#cleanUps.push(() => browser.close());
    return this.#open(await browser.newContext({ locale: "en-GB", deviceScaleFactor: 0.5, ...screen, ...options }), screen.hasTouch);
  }

  // Another tab of the same browser.
  beside(tab) {
    return this.#open(tab.page.context(), tab.hasTouch);
  }

  async #open(context, hasTouch) {
    const page = await context.newPage();
    await page.addInitScript(() => {
      window.seen = { frames: 0, controls: [] };
      window.counterstackProbe = (controls, playing) => (window.seen = { frames: window.seen.frames + 1, controls, playing });
    });
    this.#tabs.push(new Tab(page, await page.context().newCDPSession(page), hasTouch));
    return this.#tabs.at(-1);
  }
}

// What `counterstack replay verify` makes of a file.
export function verify(file) {
  return JSON.parse(execFileSync(path.join(PROGRAMS, "counterstack"), ["replay", "verify", file, "--json"]));
}

// A player's hands and eyes. Controls go by the names that the screens' code gives them.
class Tab {
  faults = [];

  constructor(page, devtools, hasTouch) {
    Object.assign(this, { page, devtools, hasTouch });
    page.on("pageerror", (error) => this.faults.push(error.message));
  }

  seen = () => this.page.evaluate(() => window.seen);
  has = async (id) => (await this.seen()).controls.some(([name]) => name === id);
  waitForPlay = () => eventually("play", async () => (await this.seen()).playing);

  // Opens the page for the first time, and goes past the welcome to the menu.
  async arrive(url) {
    await this.page.goto(url);
    await this.tap("menu");
  }

  // Opens a room's link for the first time, and goes in under `name`.
  async follow(link, name) {
    await this.page.goto(link);
    if (name) await this.type("name", name);
    await this.tap("play");
  }

  async frames(count = 3) {
    const from = (await this.seen()).frames;
    await eventually("frames", async () => (await this.seen()).frames >= from + count);
  }

  // The controls that are too small for a finger, or partly off the screen.
  async hardToHit() {
    const { width, height } = this.page.viewportSize();
    const isHard = ([, [x, y, w, h]]) => Math.min(w, h) < 43.99 || Math.min(x, y) < -0.5 || x + w > width + 0.5 || y + h > height + 0.5;
    return (await this.seen()).controls.filter(isHard).map(([id, place]) => `${id} at ${place.map(Math.round)}`);
  }

  // A point in a control, given as shares of its width and height.
  async at(id, { index = 0, across = 0.5, down = 0.5 } = {}) {
    const find = async () => (await this.seen()).controls.filter(([name]) => name === id).at(index);
    const [, [x, y, width, height]] = await eventually(`the control "${id}"`, find);
    return { x: x + width * across, y: y + height * down };
  }

  async tap(id, where) {
    const { x, y } = await this.at(id, where);
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.frames();
  }

  async taps(...ids) {
    for (const id of ids) await this.tap(id);
  }

  // `fingers` are all those that are down afterwards.
  async touch(type, ...fingers) {
    await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map((at, id) => ({ ...at, id })) });
  }

  async drag(from, to) {
    await this.touch("touchStart", from);
    await this.frames(2);
    await this.touch("touchMove", to);
    await this.frames(2);
    await this.touch("touchEnd");
    await this.frames();
  }

  async type(id, text) {
    await this.tap(id);
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
    await this.frames();
  }

  async topOut() {
    await this.waitForPlay();
    await eventually("a top-out", async () => {
      const { playing, controls } = await this.seen();
      if (!playing) return true;
      const [x, y, width, height] = controls.find(([name]) => name === "hard_drop")?.[1] ?? [];
      if (!this.hasTouch) await this.page.keyboard.press("Space");
      else if (width) await this.page.touchscreen.tap(x + width / 2, y + height / 2);
    });
  }

  // Headless Chromium has no way to hide a page. This does what hiding does: the event, and no frames.
  setHidden = (hidden) => this.page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
    window.blocking_event_loop = hidden;
    document.dispatchEvent(new Event("visibilitychange"));
    if (!hidden) requestAnimationFrame(animation);
  }, hidden);

  // By the screen's button for opening a file.
  async open(file) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.tap("open")]);
    await chooser.setFiles(file);
  }

  // From the library, with the replay selected.
  async download(folder, button = "download") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.tap(button)]);
    const file = path.join(folder, download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }

  // One of the game's files, as the browser has stored it.
  stored = (path) => this.page.evaluate((path) => new Promise((resolve) => {
    indexedDB.open("counterstack").onsuccess = ({ target: { result } }) => {
      const request = result.transaction("files").objectStore("files").get(path);
      request.onsuccess = () => resolve(request.result && new TextDecoder().decode(request.result.bytes));
    };
  }), path);
}
