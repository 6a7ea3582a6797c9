// What a stranger sees: the box to paste into, and a published site.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { openSite } from "./site.mjs";

let site;
before(async () => {
  site = await openSite();
  site.clmatrix("publish", "--device", "rusticl", "--out", join(site.folder, "site"));
});
after(() => site.close());

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  // axe would fetch the style sheets again, which a page in a folder may not.
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), [], page.url());
}

test("a post that is pasted on the home page gets its answer, and stays text", async () => {
  const page = await site.page();
  await page.goto("/");
  const post = `</textarea><h1>Help</h1> rusticl says: nir_shader not fully linked
    Platform Name  rusticl\n Device Name  Radeon\n Driver Version  26.2.9`;
  await page.getByLabel("A log, or the output of clinfo").fill(post);
  await page.getByRole("button", { name: "Explain" }).click();
  assert.match(await page.locator("#matches").innerText(), /first bad\s+26\.2\.6[^]*not fully linked/);
  assert.match(await page.locator(".driver").innerText(), /never recorded[^]*inference/);
  assert.equal(await page.locator("textarea").inputValue(), post);
  assert.equal(await page.locator("h1").count(), 1);
  await assertAccessible(page);
});

async function walkThroughSite(home) {
  const page = await site.page();
  const problems = [];
  page.on("requestfailed", (request) => problems.push(request.url()));
  page.on("response", (response) => response.status() >= 400 && problems.push(response.url()));
  page.on("pageerror", (error) => problems.push(error.message));
  const follow = async (name, heading) => {
    await page.getByRole("link", { name }).first().click();
    await page.getByRole("heading", { level: 1, name: heading }).waitFor();
  };

  await page.goto(home);
  await follow(/^Details/, /(Fail|Hang|Crash)\s+on/);
  await follow(/^Matrix/, "Compatibility matrix");
  await follow(/^Regressions/, "Regressions");
  await follow("Also never good", "Faults");
  await follow(/^Devices/, "Devices");
  await follow("llvmpipe", /rusticl on/);
  await follow("Upgrade advice", "Upgrade advice");
  await follow(/^From 22/, "Upgrade advice");
  await assertAccessible(page);
  await follow(/^Compare/, /^From .* to /);

  await page.getByLabel("Find a case").fill("fully LINKED");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "math/fma-rounds-once" }).waitFor();
  await assertAccessible(page);
  await page.getByLabel("Search cases").fill("no such words anywhere");
  assert.equal(await page.locator("#count").innerText(), "0 cases");
  await page.getByLabel("Search cases").fill("fma rounds once");
  await follow("math/fma-rounds-once", /fma/);
  assert.deepEqual(problems, []);
}

test("a published site works from a folder", () => walkThroughSite(`file://${site.folder}/site/index.html`));

test("a published site works under any path of a plain web server", async (context) => {
  const types = { html: "text/html", css: "text/css", js: "text/javascript", svg: "image/svg+xml" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    const contents = await readFile(path.replace("/project/opencl/", `${site.folder}/site/`)).catch(() => null);
    response.writeHead(contents ? 200 : 404, { "content-type": types[path.split(".").at(-1)] ?? "text/plain" }).end(contents);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  await walkThroughSite(`http://127.0.0.1:${server.address().port}/project/opencl/index.html`);
});
