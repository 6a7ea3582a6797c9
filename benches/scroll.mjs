// Scrolls an invented matrix of 1,000 cases by 50 stacks in Chromium, against one of a tenth of the cases.
// Needs `npm ci` in tests/browser, and the program in $CLMATRIX.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSite } from "../tests/browser/site.mjs";

async function frames(frame) {
  const times = [];
  for (let step = 0, last = await new Promise(requestAnimationFrame); step < 200; step++) {
    frame.scrollBy(0, 16);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times.sort((a, b) => a - b);
}

const folder = mkdtempSync(join(tmpdir(), "clmatrix-scroll-"));
for (const cases of ["100", "1000"]) {
  const generator = new URL("invented.py", import.meta.url).pathname;
  writeFileSync(join(folder, "runs.jsonl"), execFileSync(generator, ["5", "10", "10", cases], { maxBuffer: 1 << 28 }));
  const site = await openSite({ fill: ["import", join(folder, "runs.jsonl")] });
  const [page, began] = [await site.page(), performance.now()];
  await page.goto("/matrix");
  const loaded = (performance.now() - began) / 1000;
  const times = await page.locator(".matrix-frame").evaluate(frames);
  console.log(`${cases} cases: loads in ${loaded.toFixed(1)} s; frames: median ${times[100].toFixed(1)} ms, p95 ${times[190].toFixed(1)} ms`);
  await site.close();
}
rmSync(folder, { recursive: true });
