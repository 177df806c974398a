// Measures the page's figures for docs/contributing/performance.md. Usage: node figures.js

import { eventually, Rig, SCREENS, SHARP } from "./rig.js";

const RUNS = 7;
const at = (share, values) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];

for (const [transport, host] of [["WebTransport", "127.0.0.1"], ["WebSocket", "lan.test"]]) {
  const [times, sizes] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const rig = new Rig();
    const [server, { page }] = [await rig.server(), await rig.tab(SCREENS.upright, SHARP)];
    await page.addInitScript(() => {
      window.counterstackProbe = (controls) => {
        // A newcomer is asked for a name. This one joins at once.
        const name = controls.some(([id]) => id === "play") && document.querySelector("input");
        if (name) name.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        if (controls.some(([id]) => id === "main")) window.seated ??= performance.now();
      };
    });
    await page.goto(`http://${host}:${server.port}/#club`);
    times.push(await eventually("the room", () => page.evaluate(() => window.seated)));
    sizes.push(await page.evaluate(() => performance.getEntries().reduce((sum, { transferSize = 0 }) => sum + transferSize, 0)));
    await rig.close();
  }
  const [median, most] = [0.5, 1].map((share) => at(share, times).toFixed(0));
  console.log(`${transport}: ${at(1, sizes)} bytes; in the room after ${median} ms (at most ${most})`);
}

// A frame's own time, while the strongest two opponents play each other.
const rig = new Rig();
const [server, tab] = [await rig.server(), await rig.tab(SCREENS.desktop, SHARP)];
await tab.page.goto(`http://${server.address}/`);
await tab.tap("cpu");
await tab.page.keyboard.press("End");
await tab.taps("watch", "start");
await tab.page.waitForTimeout(4000);
const frames = await tab.page.evaluate(async () => {
  const [frames, { frame }] = [[], wasm_exports];
  const timed = () => {
    const started = performance.now();
    frame();
    if (window.seen.playing) frames.push(performance.now() - started);
  };
  wasm_exports = { ...wasm_exports, frame: timed };
  await new Promise((resolve) => setTimeout(resolve, 20_000));
  return frames;
});
const [median, slow] = [0.5, 0.99].map((share) => at(share, frames).toFixed(1));
console.log(`${frames.length} frames with two CPUs thinking: median ${median} ms, 99th percentile ${slow} ms`);
await rig.close();
