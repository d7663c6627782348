// Runs the specimen in scratch packages, and opens files in Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const conformance = "../shared/conformance";

const scratch = mkdtempSync(join(tmpdir(), "gherkin-trials-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export class Package {
  // `features` is a folder to copy, or the texts of feature files by their names.
  constructor(specimen, features) {
    this.specimen = specimen;
    this.folder = mkdtempSync(join(scratch, "package-"));
    mkdirSync(this.path("features"));
    if (typeof features === "string") {
      cpSync(features, this.path("features"), { recursive: true });
      return;
    }
    for (const [name, text] of Object.entries(features)) {
      writeFileSync(this.path(`features/${name}.feature`), text);
    }
  }

  path(name) {
    return join(this.folder, name);
  }

  run(...options) {
    const env = { SPECIMEN: this.specimen, CARGO_PKG_NAME: "cafe", TMPDIR: this.folder };
    spawnSync(process.env.SPECIMEN_BINARY, options, { cwd: this.folder, env, stdio: "ignore" });
    return this;
  }

  messages(name) {
    return readFileSync(this.path(name), "utf8").trimEnd().split("\n").map((it) => JSON.parse(it));
  }
}

// Gives the page to `check`. An error in a script, or a request for more than a file, fails it.
export async function inBrowser(file, options, check) {
  const context = await browser.newContext({ offline: true, ...options });
  // Long enough for the busiest machine.
  context.setDefaultTimeout(300_000);
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (it) => /^(file|data|blob):/.test(it.url()) || faults.push(it.url()));
  await page.goto(pathToFileURL(file).href + (options.hash ?? ""));
  await check(page);
  await context.close();
  assert.deepEqual(faults, []);
}
