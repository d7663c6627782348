// Runs the specimen in scratch packages, and opens files in Chromium and Firefox.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const conformance = "../shared/conformance";

const scratch = mkdtempSync(join(tmpdir(), "gherkin-trials-"));
// This is long enough for the busiest machine.
const TIMEOUT = 300_000;
const LAUNCH = {
  Chromium: {
    executablePath: process.env.CHROMIUM,
    // Chromium does not start as root with its sandbox on.
    args: ["--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  },
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX },
};
export const BROWSERS = Object.keys(LAUNCH);
const running = new Map();
after(async () => {
  for (const browser of running.values()) await browser.close();
  rmSync(scratch, { recursive: true });
});

export class Package {
  // `features` is a folder to copy, or the texts of feature files by their names.
  constructor(specimen, features, variables = {}) {
    this.variables = { SPECIMEN: specimen, CARGO_PKG_NAME: "cafe", ...variables };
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
    const env = { ...this.variables, TMPDIR: this.folder };
    spawnSync(process.env.SPECIMEN_BINARY, options, { cwd: this.folder, env, stdio: "ignore" });
    return this;
  }

  page() {
    return this.run("--html", "p.html").path("p.html");
  }

  messages(name) {
    return readFileSync(this.path(name), "utf8").trimEnd().split("\n").map((it) => JSON.parse(it));
  }
}

// Gives the page to `check`. An error in a script, or a request for more than a file, fails it.
export async function inBrowser(file, options, check) {
  const { browser = "Chromium", hash = "", width = 1280, height = 720, prepare } = options;
  const limits = { timeout: TIMEOUT, protocolTimeout: TIMEOUT };
  if (!running.has(browser)) {
    running.set(browser, await puppeteer.launch({ ...LAUNCH[browser], ...limits }));
  }
  const context = await running.get(browser).createBrowserContext();
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(TIMEOUT);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (it) => /^(file|data|blob):/.test(it.url()) || faults.push(it.url()));
  await page.setViewport({ width, height });
  await prepare?.(page);
  await page.goto(pathToFileURL(file).href + hash);
  await check(page);
  await context.close();
  assert.deepEqual(faults, []);
}

export const textOf = (page, selector) => page.$eval(selector, (element) => element.innerText);
export const matching = async (page) => Number((await textOf(page, "#found")).split(" ")[0]);

// Waits until the browser has drawn what the last action changed.
export const drawn = (page) => page.evaluate(() => new Promise((done) =>
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))));

// Returns the innermost element under `root` that holds `text`.
export const withText = (page, text, root = "main") =>
  page.$(`${root} ::-p-text(${JSON.stringify(text)})`);

// Says whether a reader sees `text` in `main`. Positions can be stale, so it asks what is drawn.
export async function isOnScreen(page, text) {
  await drawn(page);
  return page.evaluate((text) => {
    for (let y = 2; y < innerHeight; y += 8) {
      for (const x of [0.1, 0.2, 0.3].map((share) => share * innerWidth)) {
        const line = document.elementFromPoint(x, y)?.closest("main :is(summary, header, .title)");
        if (line?.textContent.includes(text)) return true;
      }
    }
    return false;
  }, text);
}

export async function search(page, query) {
  await page.$eval("#search", (box) => (box.focus(), box.select()));
  await (query ? page.keyboard.type(query) : page.keyboard.press("Backspace"));
}

// Goes back, and waits until the page has dealt with the change of its address.
export const back = (page) => page.evaluate(() => new Promise((done) => {
  addEventListener("hashchange", () => setTimeout(done), { once: true });
  history.back();
}));
