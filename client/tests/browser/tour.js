// Photographs every screen at three sizes, to be looked at. Usage: node tour.js FOLDER [SIZE [LOCALE]]

import fs from "node:fs";
import path from "node:path";
import { Rig, ROOT, SCREENS, SHARP } from "./rig.js";

const [folder, only, locale = "en-GB"] = process.argv.slice(2);
fs.mkdirSync(folder, { recursive: true });

for (const size of only ? [only] : Object.keys(SCREENS)) {
  const rig = new Rig();
  const [server, tab] = [await rig.server("--keep-replays", "1"), await rig.tab(SCREENS[size], { locale, ...SHARP })];
  const { page, hasTouch } = tab;
  let count = 0;
  // Taps those of the controls that this size has, and photographs where they lead.
  const show = async (name, ...ids) => {
    for (const id of ids) if (!id.endsWith("?") || (await tab.has(id.slice(0, -1)))) await tab.tap(id.replace("?", ""));
    await page.screenshot({ path: path.join(folder, `${size}-${String(++count).padStart(2, "0")}-${name}.png`) });
    if (hasTouch) for (const control of await tab.hardToHit()) console.log(`${size}, ${name}: ${control} is hard to hit`);
  };
  const forward = (id) => tab.tap(id, { across: 0.95 });
  try {
    await page.goto(`http://${server.address}/#club`);
    await tab.at("play");
    await show("guest");
    await page.goto(`http://${server.address}/`);
    await tab.at("cpu");
    await show("welcome");
    await show("lesson", "lesson");
    await show("menu", "corner");
    await show("settings", "settings");
    await show("language", "language");
    await show("sound", "back", "sound");
    await show("handling", "handling tab");
    await show("test-board", "try");
    await tab.tap(hasTouch ? "corner" : "try");
    await show("look", "look tab");
    await show("display", "display tab");
    await show("keys", "keys tab");
    if (hasTouch) {
      await show("touch-layout", "layout");
      await tab.tap("done");
    }
    if (!hasTouch) await show("pair", "back", "pair");
    await show("join", "back", "join");
    await show("editor", "back", "editor");
    await show("practice", "back", "practice");
    await tab.tap("sprint");
    await tab.topOut();
    await tab.at("leave");
    await show("trial-result");
    await show("ladder", "leave", "back", "cpu");
    await show("rules", "edit rules");
    await show("rules-cards", "cards tab?");
    await show("lineup", "back", "several");
    await tab.tap("start");
    await page.waitForTimeout(5000);
    await show("crowd");
    await show("pause", "corner");
    await show("versus", "quit", "back", "start");
    await page.waitForTimeout(6000);
    await show("duel");
    await tab.topOut();
    await tab.at("rematch");
    await show("result");
    await tab.tap("review");
    await page.waitForTimeout(3000);
    await show("verdict");
    await tab.tap("moves");
    await show("review");
    await show("moves", "flip?");
    await show("retry", "retry");
    await tab.taps("cancel", "corner", "leave", "back", "replays");
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), tab.tap("open")]);
    await chooser.setFiles(path.join(ROOT, "shared/tests/replays/v3-standard.csreplay"));
    await show("viewer", "position");
    await show("clip", "clip");
    await show("library", "clip", "corner");
    await show("progress", "trends");
    await show("progress-habits", "habits");
    await show("coach", "back", "back", "coach");
    await show("today", "back", "today");
    await show("drill", "drill");
    await show("puzzles", "corner", "back", "puzzles");
    await show("puzzle", "t-spin");
    await tab.tap("give up");
    await page.waitForTimeout(600);
    await show("puzzle-miss");
    await show("run", "corner", "back", "run");
    await show("trainers", "back", "trainers");
    await show("openers", "openers");
    await show("opener", "start");
    await show("finesse", "corner", "back", "finesse");
    await show("positions", "back", "back", "editor", "keep");

    await page.goto("about:blank");
    await tab.follow(`http://${server.address}/#club`, "Mika");
    await tab.at("main");
    await show("room");
    await show("share", "qr");
    await show("member", "close", "row");
    await show("add-cpu", "cancel", "cpu");
    await show("room-settings", "add", "settings tab?");
    for (let step = 0; step < 3; step++) await forward("rules");
    await show("chat", "chat tab?");
    await tab.tap("main");
    await tab.topOut();
    await tab.at("first");
    await show("draft");
    await tab.tap("first");
    await tab.waitForPlay();
    await page.waitForTimeout(5000);
    await show("online-round");
    await show("round-menu", "corner");
    await tab.tap("leave");
    await show("lobby", "join", "play");
    await show("server-replays", "kept");
  } finally {
    await rig.close();
  }
}
