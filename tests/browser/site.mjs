// A real server with the reference results, and Chromium to look at it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

const program = process.env.CLMATRIX ?? "../../target/debug/clmatrix";

// `keepsPages` turns on the cache with which Back shows a page again without loading it.
export async function openSite({ fill = ["reference"], serveFlags = [], keepsPages = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "clmatrix-browser-"));
  const env = { ...process.env, CLMATRIX_DB: join(folder, "clmatrix.db") };
  const clmatrix = (...args) => execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" }).trim();
  clmatrix(...fill);
  const server = spawn(program, ["serve", "--listen", "127.0.0.1:0", ...serveFlags], { env, stdio: ["ignore", "pipe", "ignore"] });
  const baseURL = String(await once(server.stdout, "data")).trim();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    ignoreDefaultArgs: keepsPages ? ["--disable-back-forward-cache"] : [],
  });
  return {
    clmatrix,
    folder,
    import(...runs) {
      const file = join(folder, "runs.jsonl");
      writeFileSync(file, runs.map((run) => JSON.stringify(run)).join("\n"));
      clmatrix("import", file);
    },
    async page(options = {}) {
      const page = await browser.newPage({ baseURL, viewport: { width: 1360, height: 860 }, ...options });
      page.setDefaultTimeout(120_000);
      return page;
    },
    async close() {
      await browser.close();
      server.kill();
      await once(server, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}

// One address for each kind of page.
export async function tour(page) {
  const regressions = await (await page.request.get("/api/v1/regressions?state=open")).json();
  const { case: id, stacks } = regressions.find((it) => it.message.includes("expected"));
  const { cells } = await (await page.request.get(`/api/v1/cases/${id}`)).json();
  const { run } = cells.find((cell) => cell.stack === stacks.bad[0]);
  return {
    home: "/",
    matrix: "/matrix?changes=true",
    regressions: "/regressions",
    case: `/cases/${id}`,
    result: `/runs/${run}/${id}`,
    devices: "/devices",
    device: `/devices/${stacks.last_good}`,
    compare: `/compare?to=${stacks.bad[0]}`,
    advice: "/advice?only=printf/*",
    explain: "/explain",
    runs: "/runs",
    run: `/runs/${run}`,
    machines: "/machines",
    "sign-in": "/sign-in",
  };
}
