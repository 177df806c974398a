import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, Rig, SCREENS, staticHost } from "./rig.js";

// The messages and fonts that have been fetched since the last look.
const fetched = (host) => host.asked.splice(0).flatMap((name) => name.match(/\.(?:messages|fonts|cut)\.(.*)\.xz$/)?.[1] ?? []).sort().reverse();

// From the menu, some words that the game itself has chosen.
async function hint(tab) {
  await tab.tap("replays");
  const words = await tab.page.locator("main input").getAttribute("placeholder");
  await tab.tap("back");
  return words;
}

test("a Korean visitor gets Korean from the first frame, and no other language's files", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.upright, { locale: "ko-KR" })];
  // The font comes a second after the game is ready to start.
  await tab.page.addInitScript(() => {
    const { compile } = WebAssembly;
    WebAssembly.compile = (bytes) => compile(bytes).finally(() => (window.isCompiled ||= bytes.length > 1e6));
  });
  const asked = {};
  await tab.page.route("**/*korean*", (route) => (asked.route = route));
  await tab.page.goto(host.url, { waitUntil: "commit" });
  await eventually("the game", async () => asked.route && tab.page.evaluate(() => window.isCompiled));
  await sleep(1000);
  assert.equal((await tab.seen()).frames, 0);
  assert.equal(await tab.page.locator("label").innerText(), "불러오는 중…");
  await asked.route.continue();
  await tab.tap("menu");
  assert.match(await hint(tab), /^[가-힣 ]+$/);
  await tab.taps("settings", "language", "back", "back", "cpu", "start");
  await tab.waitForPlay();
  assert.deepEqual(fetched(host), ["korean.otf", "ko.toml"]);
});

test("an English visitor fetches no language until they pick one, and gets English while it fails", async (t) => {
  const rig = new Rig(t);
  const [host, tab] = [await staticHost(t), await rig.tab(SCREENS.sideways)];
  // The waits before prefetching and before trying again.
  await tab.page.addInitScript(() => {
    const { setTimeout } = window;
    window.setTimeout = (act, delay) => setTimeout(act, delay === 10_000 ? 500 : delay);
  });
  await tab.arrive(host.url);
  const english = await hint(tab);
  await tab.taps("settings", "language");
  assert.deepEqual(await tab.hardToHit(), []);
  await eventually("the puzzles, for offline play", () => host.asked.some((name) => name.includes("puzzles")));
  assert.deepEqual(fetched(host), []);

  await tab.tap("ja");
  await tab.at("language");
  await tab.tap("back");
  assert.deepEqual([await hint(tab), fetched(host)], ["絞り込み", ["japanese.ttf", "ja.toml"]]);

  await tab.page.route("**/*ja.toml*", (route) => route.abort());
  await tab.page.reload();
  assert.equal(await hint(tab), english);
  assert.match(await tab.stored("settings.toml"), /^language = "ja"/m);
  await tab.page.unrouteAll();
  await eventually("Japanese", async () => (await hint(tab)) === "絞り込み");
});
