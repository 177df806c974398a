// A server's ladder in the page: a rated set, its link, a run, and an identity that moves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, Rig, SCREENS, SHARP, verify } from "./rig.js";

test("two phones meet by quick match, and the set, a run and an identity go where they should", async (t) => {
  const rig = new Rig(t);
  const folder = rig.folder();
  fs.writeFileSync(path.join(folder, "server.toml"), "[ladder]\nfirst_to = 1\n");
  const { address, port } = await rig.server("--config", path.join(folder, "server.toml"));
  const api = async (route) => (await fetch(`http://${address}/api/${route}`)).json();

  // Two origins are two players, and the second has only WebSocket.
  const ada = await rig.tab(SCREENS.upright, SHARP);
  const bo = await rig.beside(ada);
  const pages = [`http://${address}/`, `http://lan.test:${port}/`];
  for (const [tab, page, name] of [[ada, pages[0], "Ada"], [bo, pages[1], "<b>Bo"]]) {
    await tab.arrive(page);
    await tab.tap("quick");
    await tab.type("name", name);
    await tab.tap("agree");
    if (tab === ada) await tab.taps("cpu");
  }
  await Promise.all([ada.at("main"), bo.at("main")]);
  assert.deepEqual(await ada.hardToHit(), []);
  // Two whole screens drawn in software could be too slow to make a round's start.
  await eventually("Ada to confirm", async () => !(await ada.has("main")) || ada.tap("main"));
  await ada.page.setViewportSize({ width: 100, height: 200 });
  await eventually("Bo to confirm", async () => !(await bo.has("main")) || bo.tap("main"));
  const set = await eventually("the result", async () => {
    const [x, y, width, height] = (await bo.seen()).controls.find(([name]) => name === "hard_drop")?.[1] ?? [];
    if (width) await bo.page.touchscreen.tap(x + width / 2, y + height / 2);
    return (await api("matches")).matches[0];
  });
  assert.deepEqual([set.players, set.winners], [["Ada", "<b>Bo"], ["Ada"]]);
  const file = path.join(folder, "set.csreplay");
  fs.writeFileSync(file, Buffer.from(await (await fetch(`http://${address}${set.replay}`)).arrayBuffer()));
  assert.deepEqual(verify(file).winners, ["Ada"]);
  await Promise.all([ada.page.close(), bo.page.close()]);

  const phone = await rig.beside(ada);
  await phone.page.goto(pages[0]);
  await phone.taps("join", "play", "leaders", "score attack", "run");
  await phone.topOut();
  await eventually("the run", async () => (await api("leaderboard?kind=score-attack")).players[0]?.name === "Ada");
  await phone.taps("leave", "back", "account", "offer");
  await phone.at("cancel");
  await phone.frames();
  await phone.page.screenshot({ path: path.join(folder, "code.png") });
  const link = execFileSync("zbarimg", ["--quiet", "--raw", path.join(folder, "code.png")], { stdio: "pipe" }).toString().trim();
  const key = await phone.stored("player.key");
  await phone.page.close();

  const other = await rig.beside(ada);
  await other.page.goto(pages[1] + new URL(link).hash);
  await other.at("agree");
  const earlier = await other.stored("player.key");
  await other.tap("agree");
  await eventually("the identity", async () => (await other.stored("player.key")) === key);
  assert.equal(await other.stored("earlier.key"), earlier);

  await other.page.goto("about:blank");
  await other.page.goto(`${pages[1]}#replay=${set.id}&round=1&at=1`);
  await other.at("link");
  assert.deepEqual([await other.has("review"), await other.has("retry"), await other.hardToHit()], [true, true, []]);
});
