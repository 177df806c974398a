import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { eventually, Rig, SHARP } from "./rig.js";

const SIZE = { width: 640, height: 360 };

// How opaque each pixel is, from 0 to 255.
async function opacities(tab) {
  const input = await tab.page.screenshot({ omitBackground: true });
  return execFileSync("convert", ["png:-", "-alpha", "extract", "-depth", "8", "gray:-"], { input });
}

test("a screen link waits for its room, shows a round over nothing and replays its end, with no click", async (t) => {
  const rig = new Rig(t);
  const [server, tab] = [await rig.server(), await rig.tab({ viewport: SIZE }, SHARP)];
  await tab.page.goto(`http://${server.address}/#screen=club&transparent&chance`);
  await tab.at("screen waiting");
  const player = await rig.beside(tab);
  await player.follow(`http://${server.address}/#club`, "Ann");
  await tab.at("screen between");
  rig.start("counterstack-bot", ["join", `${server.address}/club`, "--opponent", "sprout"]);
  await tab.at("screen round");

  const alpha = await opacities(tab);
  assert.ok(alpha.filter((it) => it === 0).length > alpha.length / 10, "some of it is clear");
  const acrossTheWell = alpha.subarray(200 * SIZE.width + 130, 200 * SIZE.width + 190);
  assert.deepEqual([...new Set(acrossTheWell)], [255], "nothing shows through a well, even at its lines");

  await player.topOut();
  await tab.at("screen replay");
  assert.deepEqual((await tab.seen()).controls.map(([id]) => id), ["screen replay"]);
  await eventually("the result of the player on the same device", () => player.has("leave"));
});
