// What the page keeps when it is closed, doubled or short of room.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, Rig, ROOT, staticHost, verify } from "./rig.js";

// Small, since two tabs are drawn in software.
const SCREEN = { viewport: { width: 640, height: 400 } };

async function placeAPiece(tab) {
  await tab.waitForPlay();
  await tab.page.waitForTimeout(4200);
  await tab.page.keyboard.press("Space");
  await tab.frames();
}

test("a live game belongs to its tab, and a closed tab leaves it whole, with its hint", async (t) => {
  const rig = new Rig(t);
  const [host, first] = [await staticHost(t), await rig.tab(SCREEN)];
  await first.arrive(host.url);
  await first.taps("cpu", "start");
  await placeAPiece(first);

  const second = await rig.beside(first);
  await second.page.goto(host.url);
  await second.at("replays");
  assert.ok(!(await second.has("resume")));
  await second.taps("replays", "delete");
  assert.equal(verify(await second.download(rig.folder())).complete, false);
  await second.tap("back");

  // No frame is drawn between the key and the end, and the database takes nothing more.
  await first.page.bringToFront();
  if (await first.has("resume")) await first.tap("resume");
  await placeAPiece(first);
  await first.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {};
    IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
    window.blocking_event_loop = true;
  });
  await first.page.keyboard.press("h");
  await first.page.goto("about:blank");
  await second.page.bringToFront();
  await second.at("resume");

  await second.page.reload();
  await second.taps("resume", "resume");
  await second.topOut();
  const { duels } = JSON.parse(await eventually("the record", () => second.stored("records.json")));
  assert.deepEqual(duels.map(({ assisted, against }) => [assisted, against]), [[true, null]]);
});

test("the chosen rules, and a party set in its draft, outlast the page", async (t) => {
  const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREEN)];
  await tab.arrive(host.url);
  await tab.tap("cpu");
  for (let step = 0; step < 3; step++) await tab.tap("rules", { across: 0.95 });
  await tab.page.reload();
  await tab.taps("cpu", "start");
  await tab.topOut();
  await tab.tap("rematch");
  await tab.at("first");
  await tab.page.reload();
  await tab.taps("resume", "first");
  await tab.waitForPlay();
});

test("full storage is told of and tried again, and every replay comes as one archive", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREEN)];
  await tab.page.addInitScript(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (file) {
      if (window.isFull) throw new DOMException("", "QuotaExceededError");
      return put.call(this, file);
    };
    navigator.storage.persist = async () => (window.askedToStay = true);
  });
  const add = async (name) => {
    await tab.open(path.join(ROOT, `shared/tests/replays/${name}.csreplay`));
    await eventually("the viewer or an alert", async () => (await tab.has("position")) || (await tab.has("ok")));
  };
  await tab.arrive(host.url);
  await tab.tap("replays");
  await add("v3-cards");
  await tab.tap("corner");
  assert.ok(await tab.page.evaluate(() => window.askedToStay));

  await tab.page.evaluate(() => (window.isFull = true));
  await add("v3-killed");
  await tab.taps("ok", "corner");
  await tab.page.evaluate(() => (window.isFull = false));
  await eventually("the second try", () => tab.page.evaluate(() => !storage.trouble()));
  await tab.page.reload();
  await tab.taps("replays", "delete", "undo");

  const folder = rig.folder();
  execFileSync("unzip", ["-q", await tab.download(folder, "download all"), "-d", folder]);
  const replays = fs.readdirSync(path.join(folder, "replays")).map((name) => verify(path.join(folder, "replays", name)));
  assert.deepEqual(replays.map(({ rules }) => rules).sort(), ["house", "score attack"]);
});
