// Pages of 20,000 scenarios. Their times are told and not judged, since they depend on the machine.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { BROWSERS, Package, back, drawn, inBrowser, isOnScreen } from "./support.mjs";
import { matching, textOf } from "./support.mjs";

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
const outline = "Scenario Outline: O\n* I say \"<a>\"\n* <b> is less than 1\nExamples:\n| a | b |";
const row = (number) => `| number ${number}x | ${Number(number % 1000 === 7)} |`;
const shapes = {
  "2,000 files": [() => files(2000, 10, 307), BROWSERS],
  "one file, all failing": [() => files(1, 20_000, 1), ["Chromium"]],
  "one outline": [() => ({ x: feature([outline, ...numbers(20_000).map(row)]) }), ["Chromium"]],
};

// Follows the links of failures far apart, and goes back after each.
async function followLinks(page) {
  await page.$$eval("#failures details", (all) => all.forEach((it) => (it.open = true)));
  const links = await page.$$("#failures li a");
  for (const share of [0.9, 0.1, 0.5, 0.99]) {
    const link = links[Math.floor(share * links.length)];
    const [title] = (await link.evaluate((it) => it.textContent)).match(/number \d+x/);
    await link.click();
    assert.ok(await isOnScreen(page, title), title);
    await back(page);
  }
}

for (const [shape, [features, browsers]] of Object.entries(shapes)) {
  test(`20,000 scenarios in ${shape} take under 15 MB, and links land`, async (context) => {
    const file = new Package("evidence", features()).page();
    const megabytes = statSync(file).size / 1e6;
    assert.ok(megabytes < 15, `${megabytes} MB`);
    for (const browser of browsers) {
      await inBrowser(file, { browser }, async (page) => {
        const now = () => drawn(page).then(() => page.evaluate(() => Math.round(performance.now())));
        const opened = await now();
        await followLinks(page);
        await page.click("[value=failed]");
        await followLinks(page);
        await page.click("[value=failed]");
        const before = await now();
        await page.$eval("#search", (box) => {
          box.value = "19999x";
          box.dispatchEvent(new Event("input", { bubbles: true }));
        });
        const times = `open in ${opened} ms, search ${(await now()) - before} ms`;
        assert.equal(await matching(page), 1);
        assert.match(await textOf(page, "main"), /number 19999x/);
        context.diagnostic(`${browser}: ${megabytes.toFixed(1)} MB, ${times}`);
      });
    }
  });
}
