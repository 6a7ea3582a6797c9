// Tests that the reader's view, text and privacy outlast Back and live updates. The runs are invented.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openSite } from "./site.mjs";

let runCount = 0;

// `results` maps each case to its status. Failures of one kind have one message.
function inventedRun(driver, results, device = "Card") {
  const stack = { platform_name: "Invented", platform_version: "OpenCL 3.0", device_version: "OpenCL 3.0", os: "Linux" };
  return {
    format: 1,
    id: `run-${++runCount}`,
    machine: "bench",
    started: new Date(Date.UTC(2026, 2, 1, runCount)).toISOString(),
    stack: { ...stack, device_name: device, driver_version: driver },
    results: Object.entries(results).map(([id, status]) => {
      return { case: id, revision: "1", status, message: status === "pass" ? undefined : `${id.split("/")[0]} is wrong` };
    }),
  };
}

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 10);
const casesOf = (kinds, count, status) => {
  return Object.fromEntries(kinds.flatMap((kind) => numbers(count).map((number) => [`${kind}/case-${number}`, status])));
};
const regressionIn = (kinds, count) => [
  inventedRun("1.0", casesOf(kinds, count, "pass")),
  inventedRun("2.0", casesOf(kinds, count, "fail")),
];

// Opens a site whose database holds these runs, for the length of one test.
async function siteWith(context, runs, options = {}) {
  const site = await openSite({ fill: ["token", "create", "unused"], ...options });
  context.after(() => site.close());
  if (runs.length) site.import(...runs);
  return site;
}

async function signIn(page, site, name) {
  await page.getByLabel("Token").fill(site.clmatrix("token", "create", name));
  await page.getByRole("button", { name: /^Sign in/ }).click();
  await page.getByRole("button", { name: `Sign out ${name}` }).waitFor();
}

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

async function assertInPlace(locator, before) {
  const now = await locator.boundingBox();
  assert.ok(Math.abs(now.x - before.x) < 2 && Math.abs(now.y - before.y) < 2, JSON.stringify({ before, now }));
}

test("a live update keeps the place, the focus and the text of the matrix", async (context) => {
  const site = await siteWith(context, numbers(50).map((major) => inventedRun(`${major}.0`, casesOf(["m"], 60, "pass"))));
  const page = await site.page();
  await page.goto("/matrix");
  await page.getByLabel("Search cases").fill("half a word");
  const cell = page.locator('[data-key="case-50"] a[href^="/runs/40/"]');
  await cell.focus();
  const before = await cell.boundingBox();

  const running = { ...inventedRun("49.0", { "m/case-50": "pass" }), finished: false, planned: 9 };
  site.import(inventedRun("1.0", casesOf(["added"], 20, "fail")), running);
  await page.getByText("Running now").waitFor();
  assert.match(await page.locator(":focus").getAttribute("href"), /^\/runs\/52\/m\/case-50/);
  await assertInPlace(page.locator(":focus"), before);
  assert.equal(await page.getByLabel("Search cases").inputValue(), "half a word");
  assert.deepEqual(await page.locator("[name=kind] option").allTextContents(), ["Any", "added", "m"]);

  for (const _ of numbers(39)) await page.keyboard.press("ArrowLeft");
  const [focused, names] = await Promise.all([":focus", ".corner"].map((name) => page.locator(name).boundingBox()));
  assert.ok(focused.x >= names.x + names.width, "the cell is not under the names");
});

test("a live update keeps open folds with their entries, and leaves nothing stale", async (context) => {
  const site = await siteWith(context, []);
  const page = await site.page();
  await page.goto("/");
  await page.getByLabel("Find a case").fill("typed early");
  site.import(...regressionIn(numbers(12).map((number) => `kind${number}`), 2));
  await page.getByRole("heading", { name: "Can I upgrade?" }).waitFor();
  assert.equal(await page.getByLabel("Find a case").inputValue(), "typed early");

  await page.goto("/devices/1");
  const entry = page.locator(".entry", { hasText: "kind17 is wrong" });
  await entry.locator("summary").click();
  const before = await entry.boundingBox();
  site.import(...regressionIn(["added"], 2), inventedRun("0.5", { "added/case-10": "pass" }));
  await page.getByText("added is wrong").waitFor({ state: "attached" });
  await assertInPlace(entry, before);
  assert.equal(await page.locator("details[open]").count(), 1);
  assert.equal(await entry.locator("details[open]").count(), 1);
  assert.match(await page.locator(".lede").innerText(), /^3 stacks/);
});

for (const keepsPages of [false, true]) {
  test(`folding and Back keep the view (the browser ${keepsPages ? "keeps" : "reloads"} pages)`, async (context) => {
    const site = await siteWith(context, regressionIn(["a", "b", "c"], 30), { keepsPages });
    const page = await site.page();
    const search = page.getByLabel("Search cases");
    const goBack = async (isBack) => {
      await page.evaluate(() => history.back());
      await page.waitForFunction(isBack);
    };
    await page.goto("/matrix?as_of=2026-06-01");
    await search.fill("not applied");

    const kind = page.locator("#kind-b .kind a");
    await kind.focus();
    const kindBefore = await kind.boundingBox();
    await page.keyboard.press("Enter");
    await page.locator("#kind-b .folded").waitFor();
    await assertInPlace(kind, kindBefore);
    assert.ok(await hasFocus(kind));
    assert.match(page.url(), /fold=b/);

    const cell = page.locator("#kind-c td a").nth(41);
    await cell.focus();
    const cellBefore = await cell.boundingBox();
    await page.keyboard.press("Enter");
    await page.waitForURL(/runs.*as_of=2026-06-01/);
    await goBack(() => document.activeElement.matches(".matrix td a"));
    // Playwright cannot look into a page that the browser has kept, except by running a script there.
    const back = await page.evaluate(() => {
      const { x, y } = document.activeElement.getBoundingClientRect();
      return { x, y, search: document.querySelector("[name=q]").value };
    });
    assert.deepEqual(back, { x: cellBefore.x, y: cellBefore.y, search: "not applied" });

    await page.evaluate(() => document.querySelector(".filters").requestSubmit());
    await page.waitForURL(/q=not/);
    await goBack(() => !location.search.includes("q=") && document.querySelector("[name=q]")?.value === "");
  });
}

test("a ticket's text outlasts a colleague's save and the end of the sign-in", async (context) => {
  const site = await siteWith(context, regressionIn(["a"], 1));
  const page = await site.page();
  await page.goto("/sign-in?next=/runs/2/a/case-10");
  await signIn(page, site, "first");
  await page.getByLabel("Note").fill("one line\nanother line");

  site.clmatrix("ticket", "a/case-10", "--ticket", "theirs");
  await page.getByText("ticket theirs").first().waitFor();
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Someone else changed this ticket").waitFor();

  site.clmatrix("token", "revoke", "first");
  await page.getByRole("button", { name: /^Save/ }).click();
  await page.getByText("Your sign-in ended").waitFor();
  await signIn(page, site, "second");
  assert.ok(await page.getByText("Saved.").isVisible());
  assert.equal(await page.locator(".note").innerText(), "one line\nanother line");
});

test("a private server shows nothing after sign-out or revocation", async (context) => {
  const site = await siteWith(context, regressionIn(["secret"], 1), { serveFlags: ["--private"], keepsPages: true });
  const page = await site.page();
  const showsOnlySignIn = async () => {
    await page.waitForFunction(() => document.querySelector("h1")?.textContent === "Sign in");
    assert.doesNotMatch(await page.evaluate(() => document.body.innerText), /secret/);
  };
  await page.goto("/matrix");
  await signIn(page, site, "first");
  await page.getByRole("button", { name: /^Sign out/ }).click();
  await showsOnlySignIn();
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => location.search.includes("matrix"));
  await showsOnlySignIn();

  await page.goto("/matrix?as_of=2026-06-01");
  await signIn(page, site, "second");
  site.clmatrix("token", "revoke", "second");
  await showsOnlySignIn();
});

test("on a phone, no head is cut, no long name overflows, and the chart shows the newest version", async (context) => {
  const longName = `kind/${"x".repeat(200)}`;
  const runs = numbers(20).map((minor) => inventedRun(`2026.22.${minor}.0.1234`, { [longName]: minor < 20 ? "pass" : "fail" }));
  const site = await siteWith(context, [...runs, inventedRun("1.0", { [longName]: "pass" }, `Card ${"y".repeat(60)} Ti`)]);
  const page = await site.page({ viewport: { width: 390, height: 844 } });

  await page.goto("/matrix");
  const isCut = (head) => head.scrollWidth > head.clientWidth + 1 || head.scrollHeight > head.clientHeight + 1;
  for (const head of await page.locator(".matrix thead th").all()) assert.ok(!(await head.evaluate(isCut)));
  const leftEdges = (selector) => page.locator(selector).evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().left));
  assert.deepEqual(await leftEdges(".stacks th"), await leftEdges(".kind td"));
  const vendor = await page.locator(".lineages a").first().evaluate((link) => link.getBoundingClientRect().left);
  assert.ok(vendor < 390);

  await page.goto("/devices/1");
  const newest = await page.locator(".chart li").last().boundingBox();
  assert.ok(newest.x + newest.width <= 390);

  await page.setViewportSize({ width: 1360, height: 860 });
  for (const address of ["/", "/compare?from=1&to=12", "/advice", "/devices", "/runs", `/cases/${longName}`]) {
    await page.goto(address);
    const overflows = () => [...document.querySelectorAll("html, .scroll")].some((box) => box.scrollWidth > box.clientWidth);
    assert.ok(!(await page.evaluate(overflows)), address);
  }
});
