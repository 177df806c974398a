import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, Rig, ROOT, SCREENS, staticHost } from "./rig.js";

const sample = (name) => fs.readFileSync(path.join(ROOT, "client/tests/sounds", name));

// Notes each buffer that is started, and keeps the context.
function listen() {
  window.started = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when) {
    const { length, duration, numberOfChannels, sampleRate } = this.buffer;
    const peak = this.buffer.getChannelData(0).reduce((peak, level) => Math.max(peak, level), 0);
    window.context = this.context;
    started.push({ frame: when && Math.round(when * sampleRate), length, duration, numberOfChannels, peak, loop: this.loop });
    start.call(this, when);
  };
}

test("music waits for a press and for a hidden page, and the player's own files are checked, kept and deleted", async (t) => {
  const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREENS.desktop)];
  const scores = () => host.asked.filter((name) => name.includes(".music."));
  const started = () => tab.page.evaluate(() => started);
  const state = () => tab.page.evaluate(() => context.state);
  await tab.page.addInitScript(listen);
  // Whatever the test asks of a page counts as a press there.
  await tab.page.addInitScript(() => Object.defineProperty(navigator, "userActivation", { value: { hasBeenActive: false } }));
  await tab.page.goto(host.url);
  await tab.at("menu");
  await tab.frames();
  assert.deepEqual([scores(), await started()], [[], []]);

  await tab.tap("menu");
  const joins = ({ frame, peak }, at, all) => peak > 0.05 && at > 0 && frame === all[at - 1].frame + all[at - 1].length;
  await eventually("stretches that join", async () => (await started()).filter(({ frame }) => frame).filter(joins).length > 5);
  assert.equal(scores().length, 1);
  await tab.setHidden(true);
  await eventually("silence", async () => (await state()) === "suspended");
  await tab.setHidden(false);
  await eventually("sound", async () => (await state()) === "running");

  await tab.taps("settings", "sound");
  const files = { "song.flac": sample("long.flac"), "choose.ogg": sample("tone.ogg"), "broken.mp3": Buffer.from("<html>"), "quad.flac": sample("silence.flac") };
  await tab.open(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "application/octet-stream" })));
  await tab.tap("ok");
  const kept = () => Promise.all(["music/song.flac", "sounds/mine/choose.ogg", "music/broken.mp3", "sounds/mine/quad.flac"].map(async (it) => !!(await tab.stored(it))));
  await eventually("the settings", async () => /pack = "mine"/.test(await tab.stored("settings.toml")));
  assert.deepEqual(await kept(), [true, true, false, false]);

  await tab.page.reload();
  await tab.taps("settings", "sound");
  await eventually("the player's sound, without its silence", async () => {
    await tab.taps("files", "back");
    return (await started()).some(({ duration, peak }) => Math.abs(duration - 0.3) < 0.02 && peak < 0.3);
  });
  await tab.tap("match music", { across: 0.1 });
  await eventually("the player's music", async () => (await started()).some(({ duration, loop }) => loop && Math.round(duration) === 11));

  await tab.taps("files", "row", "cancel");
  assert.deepEqual(await kept(), [true, true, false, false]);
  await tab.taps("row", "delete");
  await eventually("the deletion", async () => !(await kept())[0]);
});
