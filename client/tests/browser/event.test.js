import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Rig, SCREENS } from "./rig.js";

test("a phone holds an event, comes back to it after a reload, overrules its result and exports that", async (t) => {
  const rig = new Rig(t);
  const [server, tab] = [await rig.server(), await rig.tab(SCREENS.upright)];
  const steps = async (...ids) => {
    for (const id of ids) {
      await tab.at(id);
      assert.deepEqual(await tab.hardToHit(), []);
      await tab.tap(id);
    }
  };
  await tab.follow(`http://${server.address}/#club`, "=Ann");
  await steps("event", "done", "players tab", "cpu", "add");
  await tab.at("row", { index: 1 });
  await tab.page.reload();
  await steps("start", "main");
  await tab.topOut();
  await steps("leave", "matches tab", "row", "give first");
  await steps("agree");

  const folder = rig.folder();
  await tab.at("row");
  const read = (archive, name) => execFileSync("unzip", ["-p", archive, `*${name}`]).toString();
  const archive = await tab.download(folder, "main");
  const event = JSON.parse(read(archive, "event.json"));
  assert.deepEqual([event.complete, event.matches[0].decided, event.standings.length], [true, "overruled", 2]);
  assert.match(read(archive, "standings.csv"), /"'=Ann"/);
});
