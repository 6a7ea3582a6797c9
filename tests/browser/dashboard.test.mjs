import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { openSite, tour } from "./site.mjs";

let site;
before(async () => (site = await openSite()));
after(() => site.close());

const link = (page, name) => page.getByRole("link", { name }).first();
const rows = (page) => page.locator(".matrix tbody tr:not(.kind)").count();

async function follow(page, control) {
  const from = page.url();
  await control.click();
  await page.waitForURL((address) => address.href !== from);
}

test("without JavaScript, the home page leads to a regression's log and its bundle", async () => {
  const page = await site.page({ javaScriptEnabled: false });
  await page.goto("/");
  assert.match(await page.locator("h1").innerText(), /\d+ open regressions/);
  await follow(page, link(page, /^Log/));
  assert.match(await page.locator("h1").innerText(), /(Fail|Hang|Crash)\s+on/);
  assert.match(await page.locator("main").innerText(), /Broken by driver[^]*Logs[^]*Last good/);
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Report for the vendor").click()]);
  assert.match(download.suggestedFilename(), /\.zip$/);
});

test("without JavaScript, each filter narrows the matrix and stays in the address", async () => {
  const page = await site.page({ javaScriptEnabled: false });
  await page.goto("/matrix");
  let shown = await rows(page);
  const narrows = async (control) => {
    await follow(page, control);
    const now = await rows(page);
    assert.ok(now > 0 && now < shown, `${now} of ${shown} rows at ${page.url()}`);
    shown = now;
  };
  const apply = page.getByRole("button", { name: "Apply" });
  await narrows(link(page, /^buffer/));
  await page.getByLabel("Only where they differ").check();
  await narrows(apply);
  await page.getByLabel("Only changes").check();
  await narrows(apply);
  await page.locator("summary", { hasText: "Filters" }).click();
  await page.locator("[name=kind]").selectOption("printf");
  await page.locator("[name=vendor]").selectOption("PoCL");
  await narrows(apply);
  assert.equal(await page.locator(".matrix .stacks th").count(), 6);
  await page.getByLabel("Search cases").fill("vector");
  await narrows(apply);
  await page.getByLabel("As of").fill("2020-01-01");
  await follow(page, apply);
  assert.equal(await page.locator("h1").innerText(), "No results in this view");
});

test("the matrix is worked by keyboard, under headers that stay", async () => {
  const page = await site.page();
  await page.goto("/matrix");
  await page.locator(".matrix-frame").evaluate((frame) => frame.scrollTo(0, 3000));
  const [frame, head] = await Promise.all([".matrix-frame", ".matrix thead"].map((it) => page.locator(it).boundingBox()));
  assert.ok(Math.abs(head.y - frame.y) < 3);
  await page.locator(".matrix tbody tr:not(.kind) th a").first().focus();
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(/\/runs\/\d+\/application\//);
});

for (const [look, options] of Object.entries({
  light: {},
  "dark, on a phone": { colorScheme: "dark", viewport: { width: 390, height: 844 } },
})) {
  test(`no page has a serious accessibility finding, an error or an overflow (${look})`, async () => {
    const page = await site.page(options);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
    for (const address of Object.values(await tour(page))) {
      await page.goto(address);
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) problems.push(`${address} overflows`);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      problems.push(...serious.map(({ id, nodes }) => `${address} ${id}: ${nodes[0].html}`));
    }
    assert.deepEqual(problems, []);
  });
}

test("a ticket is attached after signing in", async () => {
  const page = await site.page();
  await page.goto((await tour(page)).result);
  await follow(page, page.locator("#ticket a"));
  await page.getByLabel("Token").fill(site.clmatrix("token", "create", "tester"));
  await follow(page, page.getByRole("button", { name: "Sign in" }));
  await page.getByLabel("Vendor's ticket or URL").fill("4711");
  await page.getByLabel("Promised for version").fill("9999");
  await follow(page, page.getByRole("button", { name: "Save" }));
  assert.match(await page.locator("main").innerText(), /ticket 4711\s+promised for 9999/);
});

test("a run fills in while the page is open", async () => {
  const page = await site.page();
  await page.goto("/matrix?kind=struct");
  const columns = await page.locator(".matrix .stacks th").count();
  site.clmatrix("run", "--icd", "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "--only", "struct");
  await page.locator(".matrix .stacks th").nth(columns).waitFor();
  await follow(page, link(page, "Hide reference results"));
  assert.equal(await page.locator(".matrix .stacks th").count(), 1);
});
