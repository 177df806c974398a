import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, PAGE, Rig, ROOT, SCREENS, staticHost, verify } from "./rig.js";

test("from a static host: a CPU match, its review, and a replay that the desktop verifies", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.desktop)];
  await tab.page.goto(host.url);
  await tab.at("cpu");
  const languages = fs.readdirSync(PAGE).filter((name) => name.includes(".messages."));
  const longest = Math.max(...languages.map((name) => fs.statSync(path.join(PAGE, name)).size));
  assert.ok(host.sent + longest <= 1_500_000, `the first load is ${host.sent} bytes, and a language up to ${longest}`);
  await tab.taps("cpu", "start");
  await tab.waitForPlay();
  // Long enough for the countdown and a few of the slowest opponent's pieces.
  await tab.page.waitForTimeout(9000);
  await tab.topOut();
  await tab.tap("review");
  await tab.taps("moment 1", "compare", "try");
  await tab.waitForPlay();
  await tab.page.keyboard.press("Space");
  await tab.at("other");

  await tab.page.reload();
  await tab.tap("replays");
  const { complete, players, winners } = verify(await tab.download(rig.folder()));
  assert.deepEqual([complete, winners], [true, [players[1].name]]);
  assert.ok(players[1].pieces > 0, "the CPU has thought in its worker");
  assert.match(await tab.stored("records.json"), /"verdict":"loss"/);
});

test("every stored desktop replay plays in wasm, and one that was tampered with does not", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.sideways)];
  await tab.arrive(host.url);
  await tab.tap("replays");
  const open = async (file) => {
    await tab.open(file);
    return eventually("the viewer or an alert", async () => ((await tab.has("position")) && "plays") || ((await tab.has("ok")) && "refused"));
  };
  const stored = path.join(ROOT, "shared/tests/replays");
  for (const name of fs.readdirSync(stored)) {
    assert.equal(await open(path.join(stored, name)), "plays", name);
    await tab.tap("corner");
  }
  const buffer = fs.readFileSync(path.join(stored, "v3-standard.csreplay"));
  buffer[buffer.length >> 1] ^= 1;
  assert.equal(await open({ name: "tampered.csreplay", mimeType: "application/octet-stream", buffer }), "refused");
});

test("a clip is marked with a finger, and ends as a download", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.upright)];
  await tab.arrive(host.url);
  await tab.tap("replays");
  await tab.open(path.join(ROOT, "shared/tests/replays/v3-standard.csreplay"));
  await tab.taps("clip", "start", "step", "clip end");
  const file = await tab.download(rig.folder(), "save clip");
  const bytes = fs.readFileSync(file);
  assert.match(file, /_0-\d+s\.gif$/);
  assert.deepEqual([bytes.toString("latin1", 0, 6), bytes.readUInt16LE(6), bytes.at(-1)], ["GIF89a", 768, 0x3b]);
  await tab.taps("ok", "clip");
  await tab.at("review");
});

// Ann drops `pieces` and wins, since Bob gives up.
function tetrioFile(pieces) {
  const side = (username, count, gameoverreason) => {
    const events = Array.from({ length: count }, (_, piece) => ({ frame: 30 * piece, type: "keydown", data: { key: "hardDrop" } }));
    const stats = { piecesplaced: count, lines: 0, garbage: { attack: 0, sent: 0, cleared: 0 } };
    return { username, alive: count > 0, replay: { frames: 300, events, options: { version: 19, seed: pieces }, results: { stats, gameoverreason } } };
  };
  const file = { ts: "2026-02-03T04:05:06Z", replay: { rounds: [[side("ann", pieces, "winner"), side("bob", 0, "forfeit")]] } };
  return { name: `${pieces}.ttrm`, mimeType: "application/octet-stream", buffer: Buffer.from(JSON.stringify(file)) };
}

test("TETR.IO files are imported, one or several, and the player's name is asked once", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.upright)];
  await tab.arrive(host.url);
  await tab.tap("replays");
  await tab.open(tetrioFile(3));
  await tab.taps("name 1", "position", "corner");
  await tab.open([3, 4, 5].map(tetrioFile));
  await tab.tap("ok");
  assert.match(await tab.stored("settings.toml"), /me = "ann"/);

  await tab.page.reload();
  await tab.tap("replays");
  const { imported, winners } = verify(await tab.download(rig.folder()));
  assert.deepEqual([imported, winners], [true, ["ann"]]);
  const names = execFileSync("unzip", ["-Z1", await tab.download(rig.folder(), "download all")]).toString();
  assert.deepEqual([names.match(/\.csreplay$/gm).length, names.match(/\.ttrm\.gz$/gm).length], [3, 3]);
});

test("a moved button and a Japanese name are kept, and only then is the whole font fetched", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.upright)];
  const hasFont = () => host.asked.some((name) => name.includes(".fonts."));
  await tab.arrive(host.url);
  await tab.tap("settings");
  await tab.type("name", "薔薇");
  await tab.taps("keys tab", "layout");
  await tab.drag(await tab.at("hold"), { x: 100, y: 500 });
  await tab.taps("done", "back");
  assert.ok(!hasFont());

  await tab.page.reload();
  await tab.taps("cpu", "start");
  const { x, y } = await tab.at("hold");
  assert.ok(Math.hypot(x - 100, y - 500) < 2, `${x}, ${y}`);
  assert.match(await tab.stored("settings.toml"), /name = "薔薇"/);
  await eventually("the font", hasFont);
});

test("no WebGL, a failed download and a wrong version each have a page that says so", async (t) => {
  const rig = new Rig(t);
  const { address } = await rig.server();
  const said = async ({ page }) => {
    await page.goto(`http://${address}/`);
    return page.locator("section.shown").innerText();
  };
  assert.match(await said(await rig.tab(SCREENS.upright, { args: ["--disable-3d-apis"] })), /WebGL is switched off/);

  const tab = await rig.tab(SCREENS.upright);
  const whole = fs.readFileSync(path.join(PAGE, fs.readdirSync(PAGE).find((name) => name.startsWith("game"))));
  for (const answer of [{ status: 404 }, { body: whole.subarray(0, 100_000) }]) {
    await tab.page.route("**/game-*", (route) => route.fulfill(answer));
    assert.match(await said(tab), /did not download/);
  }
  await tab.page.unrouteAll();

  // The greeting of a server that speaks only version 200.
  const greeting = Buffer.of(0, ...Buffer.from("CSTK"), 200, 0, 200, 0);
  await tab.page.routeWebSocket("**/play", (socket) => socket.onMessage(() => socket.send(greeting)));
  await tab.page.goto(`http://${address.replace("127.0.0.1", "lan.test")}/#club`);
  await tab.type("name", "Guest");
  await tab.page.keyboard.press("Enter");
  assert.match(await tab.page.locator("section.shown").innerText(), /different versions/);
});

test("a gamepad that is plugged in steers the menus, plays with sound, and pauses when it is pulled out", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.desktop)];
  await tab.page.addInitScript(() => {
    [window.pads, window.sounds] = [[], 0];
    navigator.getGamepads = () => pads;
    AudioBufferSourceNode.prototype.start = function () {
      sounds += this.buffer.numberOfChannels === 1 && this.buffer.getChannelData(0).some((sample) => sample > 0.05);
    };
  });
  const plug = async (isIn) => {
    const pad = { index: 0, id: "Test pad", connected: true, timestamp: 0, buttons: Array(17).fill({ value: 0 }), axes: [0, 0, 0, 0] };
    await tab.page.evaluate((pads) => (window.pads = pads), isIn ? [pad] : []);
    await tab.frames();
  };
  const [SOUTH, EAST, UP] = [0, 1, 12];
  const press = async (button) => {
    for (const value of [1, 0]) {
      await tab.page.evaluate(([button, value]) => ((pads[0].buttons[button] = { value }), (pads[0].timestamp = performance.now())), [button, value]);
      await tab.frames();
    }
  };
  await tab.arrive(host.url);
  await plug(true);
  await press(SOUTH);
  await tab.at("start");
  await press(SOUTH);
  await tab.waitForPlay();
  await press(EAST);
  assert.ok((await tab.seen()).playing, "the button for going back only turns the piece");
  await plug(false);
  await tab.at("resume");
  await plug(true);
  await eventually("a top-out", async () => (await press((await tab.has("resume")) ? SOUTH : UP), tab.has("rematch")));
  assert.ok((await tab.page.evaluate(() => sounds)) > 10);
});

test("the browser's own Back pauses, then goes back a screen at a time, and leaves only from the menu", async (t) => {
  const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREENS.upright)];
  await tab.arrive(host.url);
  await tab.taps("cpu", "start");
  await tab.waitForPlay();
  for (const control of ["resume", "start", "replays"]) {
    await tab.page.evaluate(() => history.back());
    await tab.at(control);
    await eventually("the history", () => tab.page.evaluate(() => history.state === "second"));
  }
  await tab.page.evaluate(() => history.back());
  await tab.page.waitForURL("about:blank");
});

test("the file picker opens within the player's own press, as Safari needs", async (t) => {
  const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREENS.upright)];
  await tab.page.addInitScript(() => {
    HTMLInputElement.prototype.click = function () {
      window.picked = [window.event?.type, this.isConnected];
    };
  });
  await tab.arrive(host.url);
  await tab.taps("replays", "open");
  assert.deepEqual(await tab.page.evaluate(() => window.picked), ["touchend", true]);
});

for (const size of ["upright", "sideways"]) {
  test(`on a phone held ${size}, every target on the way to a replay is 44 pixels`, async (t) => {
    const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREENS[size])];
    await tab.arrive(host.url);
    for (const control of ["settings", "handling tab", "back", "cpu", "back", "coach", "back", "replays"]) {
      await tab.tap(control);
      assert.deepEqual(await tab.hardToHit(), [], control);
    }
    await tab.open(path.join(ROOT, "shared/tests/replays/v3-hold-under-attack.csreplay"));
    await tab.at("position");
    for (const control of size === "upright" ? ["review", "moves", "flip", "retry"] : ["review", "moves", "retry"]) {
      await tab.tap(control);
      assert.deepEqual(await tab.hardToHit(), [], control);
    }
  });
}

test("DAS can be typed, and its slider holds on from the first drag", async (t) => {
  const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREENS.desktop)];
  const isSaved = (line) => eventually(line, async () => (await tab.stored("settings.toml"))?.includes(line));
  await tab.arrive(host.url);
  await tab.taps("settings", "handling tab");
  await tab.tap("das", { across: 0.85 });
  await tab.page.keyboard.type("116,5");
  await tab.page.keyboard.press("Enter");
  await isSaved("das_ms = 116.5");

  const { mouse } = tab.page;
  for (const [step, across] of [0.45, 0.5, 0.55, 0.9].entries()) {
    const { x, y } = await tab.at("das", { across });
    await mouse.move(x, y);
    if (step === 0) await mouse.down();
    await tab.frames();
  }
  await mouse.up();
  await isSaved("das_ms = 300");
});
