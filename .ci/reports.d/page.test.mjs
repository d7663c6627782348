// Our page as a reader meets it.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { Package, inBrowser } from "./support.mjs";

const pageOf = (...what) => new Package(...what).run("--html", "p.html").path("p.html");
const cafe = pageOf("showcase", "fixtures/showcase");
const shown = (page) => page.locator("main").innerText();
const found = async (page) => (await page.locator("#found").innerText()).split(" ")[0];
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

test("it reads without scripts, a row's steps too", async () => {
  await inBrowser(cafe, { javaScriptEnabled: false }, async (page) => {
    assert.equal(await page.locator("h1").innerText(), "2 of 13 scenarios failed");
    assert.match(await shown(page), /Failures.*a cent is lost.*Features.*generous tip.*voucher/s);
    assert.doesNotMatch(await shown(page), /I order 3 espresso/);
    await page.getByRole("row", { name: "660" }).getByRole("link").click();
    assert.match(await shown(page), /I order 3 espresso/);
    assert.equal(await page.locator("#filters").isVisible(), false);
  });
});

test("search and the filters narrow it, from the keyboard", async () => {
  await inBrowser(cafe, {}, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("VOUCHER service");
    assert.equal(await found(page), "1");
    assert.doesNotMatch(await shown(page), /Ordering|By card/);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    assert.equal(await found(page), "2", "the failures");
    await page.getByLabel("Tag").selectOption("@till");
    assert.equal(await found(page), "1");
    assert.match(await shown(page), /left: 260/);
    await page.getByLabel("Failed").uncheck();
    await page.getByLabel("Tag").selectOption("@smoke");
    assert.equal(await found(page), "2");
    await page.getByLabel("Search").fill("nothing has this");
    assert.equal(await found(page), "0");
  });
});

test("a link leads to its scenario in a later run", async () => {
  let hash;
  await inBrowser(cafe, {}, async (page) => {
    hash = await page.locator(".trial", { hasText: "voucher" }).locator("a").getAttribute("href");
  });
  await inBrowser(pageOf("showcase", "fixtures/showcase"), { hash }, async (page) => {
    assert.match(await page.locator(":target").innerText(), /no voucher service/);
    const { y } = await page.locator(":target").boundingBox();
    assert.ok(y > 0 && y < page.viewportSize().height);
  });
});

test("the rerun line can be copied", async () => {
  await inBrowser(cafe, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await page.locator("figure", { hasText: "Run it again" }).first().getByRole("button").click();
    await page.getByText("Copied").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^cargo test .* 42$/);
  });
});

test("it is accessible in light and dark, and fits a phone", async () => {
  const backgrounds = new Set();
  for (const [colorScheme, width] of [["light", 1280], ["dark", 320]]) {
    await inBrowser(cafe, { colorScheme, viewport: { width, height: 800 } }, async (page) => {
      await page.evaluate(axe.source);
      // Chromium and Firefox make a table that scrolls a tab stop by themselves, and only then.
      const rules = { "scrollable-region-focusable": { enabled: false } };
      const { violations } = await page.evaluate((rules) => axe.run({ rules }), rules);
      assert.deepEqual(violations.map((it) => `${it.id}: ${it.nodes[0].html}`), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      backgrounds.add(await background(page));
      await page.getByRole("button", { name: "Light / dark" }).click();
      backgrounds.add(await background(page));
    });
  }
  assert.equal(backgrounds.size, 2);
});

test("in print nothing stays folded", async () => {
  await inBrowser(cafe, {}, async (page) => {
    await page.getByRole("button", { name: "Collapse all" }).click();
    assert.doesNotMatch(await shown(page), /did not answer/);
    await page.emulateMedia({ media: "print" });
    assert.match(await shown(page), /the terminal did not answer/);
  });
});

test("attachments show, and none runs", async () => {
  const script = "<script>top.ran = true</script>";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}</svg>`;
  const attach = (type, text) => `* I attach "</pre>${script}" as ${type}\n"""\n${text}\n"""\n`;
  const steps = attach("text/html", script) + attach("image/svg+xml", svg);
  const file = pageOf("evidence", { x: `Feature: ${script}\nScenario: ${script}\n${steps}` });
  await inBrowser(file, {}, async (page) => {
    assert.equal(await page.locator("img").evaluate((image) => image.naturalWidth), 9);
    assert.equal(await page.locator("script").count(), 1);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    assert.equal(await page.locator("figure:has-text('text/html') pre").innerText(), script);
  });
});

const numbers = (count) => [...Array(count).keys()];
const scenario = (number, failing) => `
  @area${number % 20}
  Scenario: The order number ${number}x is paid in full at the counter
    Given I say "a customer with an open order"
    And I say "a till with enough change"
    When I say "the customer pays ${number} cents"
    Then a step passes
    And a step ${number % failing === 0 ? "panics" : "passes"}`;
const feature = (body) => `Feature: Orders\n${body.join("\n")}`;
const files = (count, each, failing) => Object.fromEntries(numbers(count).map((file) =>
  [file, feature(numbers(each).map((it) => scenario(file * each + it, failing)))]));
const outline = "Scenario Outline: O\n* I say \"<a>\"\nExamples:\n| a |";
const row = (number) => `| number ${number}x |`;
const large = {
  "2,000 files": () => files(2000, 10, 100),
  "one file, all failing": () => files(1, 20_000, 1),
  "one outline": () => ({ x: feature([outline, ...numbers(20_000).map(row)]) }),
};

// The times are told and not judged, since they depend on the machine.
for (const [shape, features] of Object.entries(large)) {
  test(`20,000 scenarios in ${shape} take under 15 MB`, async (context) => {
    const file = pageOf("evidence", features());
    const megabytes = statSync(file).size / 1e6;
    assert.ok(megabytes < 15, `${megabytes} MB`);
    await inBrowser(file, {}, async (page) => {
      const painted = () => page.evaluate(() => new Promise((done) =>
        requestAnimationFrame(() => setTimeout(() => done(Math.round(performance.now()))))));
      const opened = await painted();
      await page.locator("#search").fill("19999x");
      const searched = (await painted()) - opened;
      assert.equal(await found(page), "1");
      assert.match(await shown(page), /number 19999x/);
      context.diagnostic(`${megabytes.toFixed(1)} MB, open in ${opened} ms, search ${searched} ms`);
    });
  });
}
