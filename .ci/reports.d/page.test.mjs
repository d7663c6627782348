// Our page as a reader meets it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { BROWSERS, Package, back, drawn, inBrowser, isOnScreen } from "./support.mjs";
import { matching, search, textOf, withText } from "./support.mjs";

const cafe = new Package("showcase", "fixtures/showcase").page();
const shown = (page) => textOf(page, "main");
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
const click = async (page, text, root) => (await withText(page, text, root)).click();

// Runs a check in each browser.
function everywhere(name, file, options, check) {
  for (const browser of BROWSERS) {
    test(`${name} (${browser})`, () => inBrowser(file, { ...options, browser }, check));
  }
}

const long = "with a great many words that would not fit on one line of any laptop ".repeat(3);
const failing = (n) => `Scenario: Failure ${n} ${long}\n* a step panics with "error ${n} ${long}"\n`;
const eight = new Package("evidence", { x: `Feature: F\n${[..."12345678"].map(failing).join("")}` },
  { GITHUB_RUN_ID: "7", GITHUB_SHA: "c0ffee", GHERKIN_META: "browser=firefox" }).page();

// This is what a browser's window leaves of a screen of 1366 by 768.
everywhere("eight failures fit a laptop's screen", eight, { height: 620 }, async (page) => {
  const bottoms = await page.$$eval("#failures li", (all) =>
    all.map((item) => item.getBoundingClientRect().bottom));
  assert.ok(bottoms.length === 8 && bottoms[7] <= 620, `${bottoms}`);
  assert.equal(await page.evaluate(() => document.body.scrollWidth <= innerWidth), true);
});

everywhere("a failure's link shows its title, even through a filter", cafe, {}, async (page) => {
  for (const title of ["A split bill adds up", "Food [count=1, cents=263]"]) {
    await search(page, "voucher");
    await click(page, title, "#failures");
    assert.ok(await isOnScreen(page, title), title);
    assert.equal(await page.$eval("#search", (box) => box.value), "");
  }
});

everywhere("a folded scenario has a link, which unfolds it", cafe, {}, async (page) => {
  const title = await withText(page, "With a voucher");
  await title.click();
  assert.doesNotMatch(await shown(page), /no voucher service/);
  await (await title.evaluateHandle((it) => it.closest(".trial").firstElementChild)).click();
  assert.match(await shown(page), /no voucher service/);
  const later = new Package("showcase", "fixtures/showcase").page();
  await inBrowser(later, { hash: await page.evaluate(() => location.hash) }, async (again) => {
    assert.ok(await isOnScreen(again, "With a voucher"));
  });
});

everywhere("search and the filters narrow it, from the keyboard", cafe, {}, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("VOUCHER service");
  assert.equal(await matching(page), 1);
  assert.doesNotMatch(await shown(page), /Ordering|By card/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await page.keyboard.press(" ");
  assert.equal(await matching(page), 2, "the failures");
  await page.select("#tag", "@till");
  assert.equal(await matching(page), 1);
  assert.match(await shown(page), /asks for 260 cents/);
});

everywhere("search finds the suite's words and phrases, and marks them", cafe, {}, async (page) => {
  for (const [query, count] of [["failed", 0], ["copy", 0], ['"tea order"', 0], ["tea order", 8]]) {
    await search(page, query);
    assert.equal(await matching(page), count, query);
  }
  await search(page, "");
  await page.click("#fold");
  await search(page, '"order 2 tea"');
  assert.equal(await matching(page), 2);
  const marks = await page.$$eval("mark", (all) =>
    all.filter((mark) => mark.checkVisibility()).map((mark) => mark.textContent).join(""));
  assert.equal(marks, "order 2 teaorder 2 tea");
  await search(page, "");
  assert.equal(await page.$("mark, .feature > details[open]"), null);
});

everywhere("search keeps the reader's place", cafe, {}, async (page) => {
  const title = await withText(page, "Several of one item");
  await title.evaluate((it) => scrollBy(0, it.getBoundingClientRect().top - 70));
  const top = () => title.evaluate((it) => it.closest(".scenario").getBoundingClientRect().top);
  const before = await top();
  await search(page, "espresso");
  await drawn(page);
  assert.ok(Math.abs((await top()) - before) < 2, "while it matches");
  await search(page, "voucher");
  assert.ok(await isOnScreen(page, "With a voucher"));
  await search(page, "");
  await drawn(page);
  assert.ok(Math.abs((await top()) - before) < 2, "after the search");
});

everywhere("the address holds the filters, and the theme lasts", cafe, {}, async (page) => {
  await page.click("[value=failed]");
  await search(page, "scone");
  await page.click("td.failed a");
  await search(page, "bill");
  await back(page);
  const light = await background(page);
  await page.click("#theme");
  for (const isReloaded of [false, true]) {
    if (isReloaded) await page.reload();
    assert.equal(await page.$eval("#search", (box) => box.value), "scone");
    assert.equal(await page.$eval("[value=failed]", (box) => box.checked), true);
    assert.equal(await matching(page), 1);
    assert.doesNotMatch(await shown(page), /split bill|Two items/);
    assert.notEqual(await background(page), light);
  }
});

const columns = [..."abcdefgh"].map((letter) => `column_${letter}`).join(" | ");
const wide = new Package("evidence", { x: `Feature: F\nScenario: S\n* this table:\n| ${columns} |` });
test("on a phone a link can be hit, and a table shows that it scrolls", async () => {
  await inBrowser(wide.page(), { width: 360 }, async (page) => {
    const { width, height } = await (await page.$(".scenario > .link")).boundingBox();
    assert.ok(width >= 44 && height >= 44);
    const table = await page.$(".scroll");
    const withShadow = await table.screenshot();
    await table.evaluate((it) => (it.style.background = "none"));
    assert.notDeepEqual(await table.screenshot(), withShadow);
  });
});

test("it reads without scripts, a row's steps too", async () => {
  await inBrowser(cafe, { prepare: (page) => page.setJavaScriptEnabled(false) }, async (page) => {
    assert.equal(await textOf(page, "h1"), "2 of 13 scenarios failed");
    assert.match(await textOf(page, "#failures"), /a cent is lost.*asks for 260/s);
    assert.doesNotMatch(await shown(page), /I order 3 espresso/);
    await page.click("::-p-xpath(//tr[td='660']//a)");
    assert.match(await shown(page), /I order 3 espresso/);
    assert.equal(await (await page.$("#filters")).isVisible(), false);
  });
});

test("the rerun line is folded, and can be copied", async () => {
  await inBrowser(cafe, {}, async (page) => {
    assert.doesNotMatch(await shown(page), /cargo test|Falsified/);
    await page.evaluate(() => (navigator.clipboard.writeText = (text) => (window.copied = text)));
    await click(page, "How to repeat it");
    await page.click(".copy button");
    await page.waitForSelector("::-p-text(Copied)");
    assert.match(await page.evaluate(() => window.copied), /^cargo test .* 42$/);
  });
});

test("it is accessible in light and dark, and fits a phone", async () => {
  const backgrounds = new Set();
  for (const [value, width] of [["light", 1280], ["dark", 320]]) {
    const prepare = (page) => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    await inBrowser(cafe, { prepare, width }, async (page) => {
      await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
      await page.evaluate(axe.source);
      // Chromium and Firefox make a table that scrolls a tab stop by themselves, and only then.
      const rules = { "scrollable-region-focusable": { enabled: false } };
      const { violations } = await page.evaluate((rules) => axe.run({ rules }), rules);
      assert.deepEqual(violations.map((it) => `${it.id}: ${it.nodes[0].html}`), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      backgrounds.add(await background(page));
    });
  }
  assert.equal(backgrounds.size, 2);
});

test("in print nothing stays folded", async () => {
  await inBrowser(cafe, {}, async (page) => {
    await page.click("#fold");
    assert.doesNotMatch(await shown(page), /did not answer/);
    await page.emulateMediaType("print");
    assert.match(await shown(page), /the terminal did not answer/);
  });
});

const script = "<script>top.ran = true</script>";
const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}</svg>`;
const attach = (type, text) => `* I attach "</pre>${script}" as ${type}\n"""\n${text}\n"""\n`;
const steps = attach("text/html", script) + attach("image/svg+xml", svg);
const scripted = `Feature: ${script}\n${script}\nScenario: ${script}\n${steps}`;
const withScripts = new Package("evidence", { x: scripted }).page();
everywhere("attachments show, and nothing in them runs", withScripts, {}, async (page) => {
  assert.equal(await page.$eval("img", (it) => it.decode().then(() => it.naturalWidth)), 9);
  assert.equal((await page.$$("script")).length, 1);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await textOf(page, ".steps:first-child pre.log"), script);
});

test("a video plays, in the page and from a file beside it", async () => {
  let film;
  await inBrowser(cafe, {}, async (page) => (film = await page.evaluate(async () => {
    const canvas = document.createElement("canvas");
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
    const chunks = [];
    recorder.ondataavailable = ({ data }) => chunks.push(data);
    recorder.start(50);
    for (let x = 0; new Blob(chunks).size < 1000; x += 1) {
      canvas.getContext("2d").fillRect(x % 300, 0, 1, x % 150);
      await new Promise(requestAnimationFrame);
    }
    await new Promise((done) => ((recorder.onstop = done), recorder.stop()));
    return [...new Uint8Array(await new Blob(chunks).arrayBuffer())];
  })));
  const step = (name) => `* I attach the file "${name}" as video/webm\n`;
  const films = new Package("evidence", { x: `Feature: F\nScenario: S\n${step("a")}${step("b")}` });
  // An element that players pass over makes the second too large to embed.
  const padding = [Buffer.from("ec100927c0", "hex"), Buffer.alloc(600_000)];
  writeFileSync(films.path("a"), Buffer.from(film));
  writeFileSync(films.path("b"), Buffer.concat([Buffer.from(film), ...padding]));
  await inBrowser(films.page(), {}, async (page) => {
    const played = await page.$$eval("video", (all) => Promise.all(all.map(async (video) => {
      video.muted = true;
      await video.play();
      return `${video.src.slice(0, 5)}${video.videoWidth}`;
    })));
    assert.deepEqual(played, ["data:300", "file:300"]);
  });
});
