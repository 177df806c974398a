// The coach in the page: puzzles from a player's own game, trainers by touch, and progress that travels.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, PROGRAMS, Rig, SCREENS, staticHost } from "./rig.js";

const progress = async (tab) => JSON.parse((await tab.stored("progress.json")) ?? "{}");

test("a lost game gives puzzles, and what came of them goes to the desktop and back", async (t) => {
  const rig = new Rig(t);
  const [host, tab, home] = [await staticHost(t), await rig.tab(SCREENS.desktop), rig.folder()];
  await tab.arrive(host.url);
  await tab.taps("cpu", "start");
  await tab.topOut();
  await tab.taps("leave", "back", "coach", "puzzles");
  await eventually("the round to be searched", async () => (await progress(tab)).searched?.length === 1);
  await tab.taps("t-spin", "give up");
  await tab.at("next");
  await eventually("the try", async () => Object.keys((await progress(tab)).tries).length === 1);
  const here = await progress(tab);

  await tab.page.reload();
  await tab.taps("coach", "progress");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.tap("export")]);
  const [out, back] = [path.join(home, download.suggestedFilename()), path.join(home, "back.csprogress")];
  await download.saveAs(out);
  const run = (...args) => execFileSync(path.join(PROGRAMS, "counterstack"), args, { env: { COUNTERSTACK_HOME: home } });
  run("progress", "import", out);
  run("progress", "export", back);
  const { rounds, records } = JSON.parse(fs.readFileSync(back));
  assert.deepEqual([rounds.length, records.duels.length], [1, 1]);

  await tab.page.close();
  const other = await rig.tab(SCREENS.desktop);
  await other.arrive(host.url);
  await other.taps("coach", "progress");
  const [chooser] = await Promise.all([other.page.waitForEvent("filechooser"), other.tap("import")]);
  await chooser.setFiles(back);
  await other.tap("ok");
  await eventually("the import", async () => (await progress(other)).tries);
  assert.deepEqual(await progress(other), here);
});

for (const size of ["upright", "sideways"]) {
  test(`on a phone held ${size}, the trainers are played by touch and a link opens a position to save`, async (t) => {
    const [host, tab] = [await staticHost(t), await new Rig(t).tab(SCREENS[size])];
    await tab.arrive(host.url);
    const way = ["today", "back", "puzzles", "back", "trainers", "openers", "start", "corner", "back", "finesse", "stack"];
    for (const control of [...way, "left", "right", "hard_drop", "corner"]) {
      await tab.tap(control);
      assert.deepEqual(await tab.hardToHit(), [], control);
    }
    const counts = await eventually("the fault", async () => Object.values((await progress(tab)).finesse ?? {})[0]);
    assert.deepEqual(counts.flat().filter(([placed]) => placed > 0), [[1, 1]]);

    await tab.page.goto("about:blank");
    await tab.page.goto(`${host.url}#v115@9gE8DeG8CeH8BeG8CeA8JeAgH`);
    await tab.tap("keep");
    assert.deepEqual(await tab.hardToHit(), []);
    await tab.tap("save");
    const saved = await eventually("the position", async () => (await progress(tab)).positions[0]);
    assert.equal(saved.board, "v115@9gE8DeG8CeH8BeG8CeA8JeAgH");
  });
}
