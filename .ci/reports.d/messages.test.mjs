// Our streams and our Cucumber JSON, as Cucumber's own schemas and formatter see them.
import assert from "node:assert/strict";
import { createWriteStream, readFileSync, readdirSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { CucumberHtmlStream } from "@cucumber/html-formatter";
import Ajv from "ajv/dist/2020.js";
import OlderAjv from "ajv";
import jvmSchema from
  "./node_modules/@cucumber/cucumber-json-converter/dist/esm/src/cucumber-jvm/CucumberJvmSchema.js";
import { Package, conformance, inBrowser, textOf } from "./support.mjs";

const schema = JSON.parse(readFileSync(`${conformance}/messages/messages.schema.json`, "utf8"));
const validate = new Ajv({ strict: false }).compile(schema);

// Every message is valid, and names only ids that an earlier one, or it itself, has defined once.
function check(envelopes) {
  const ids = new Set();
  for (const envelope of envelopes) {
    assert.ok(validate(envelope), JSON.stringify([validate.errors, envelope]));
    JSON.stringify(envelope, (field, value) => {
      if (field === "id") assert.ok(!ids.has(value) && ids.add(value), `${value} twice`);
      if (/Ids?$/.test(field)) [value].flat().forEach((id) => assert.ok(ids.has(id), `no ${id}`));
      return value;
    });
  }
}

const validateJson = new OlderAjv({ strict: false }).compile(jvmSchema);

// The copy of the schema that is on npm predates the fields for output and attachments.
function checkJson(file) {
  const newerFields = (field, value) => (["output", "embeddings"].includes(field) ? undefined : value);
  const features = JSON.parse(readFileSync(file, "utf8"), newerFields);
  assert.ok(validateJson(features), JSON.stringify([validateJson.errors, features]));
}

const odd = {
  broken: "Feature: B\nScenario: S\n* a step passes\n| a |\n| b | c |",
  empty: "",
  properties: `@inherited\nFeature: P
    Background:\n* a step passes
    @property(seed=1) @commands(max=5)\nScenario Outline: Commands
      When I take at most 2 steps\nAnd I classify <a>\nExamples:\n| a: 0..=9 |
    @property(seed=1)\nScenario Outline: Gives up
      * I assume <a> is a multiple of 1000003\nExamples:\n| a: 1..=999 |
    @property\nScenario Outline: Undefined\n* nobody wrote <a>\nExamples:\n| a: 0..=9 |
    @property\nScenario Outline: No generator\n* I classify <a>\nExamples:\n| a: nonsense |
    @expectedFailure\nScenario: Passes after all\n* a step passes
    @retry(x)\nScenario: Malformed tag\n* a step passes
    @timeout(100ms)\nScenario: Hangs\n* an async step hangs
    Scenario: No steps`,
};

test("every stream is valid, and so is the JSON", () => {
  const kit = `${conformance}/compatibility-kit`;
  const samples = readdirSync(kit).filter((name) => name !== "LICENSE");
  const packages = [
    ...samples.map((sample) => new Package(`kit ${sample}`, `${kit}/${sample}`)),
    new Package("showcase", "fixtures/showcase", { GITHUB_RUN_ID: "7", GITHUB_SHA: "c0ffee" }),
    new Package("evidence", `${conformance}/gherkin/good`),
    new Package("evidence", `${conformance}/gherkin/bad`),
    new Package("evidence", odd),
  ];
  for (const it of packages) {
    check(it.run("--messages", "in/m").messages("in/m"));
    check(it.run("--merge", "in", "--messages", "merged", "--cucumber-json", "j").messages("merged"));
    checkJson(it.path("j"));
  }
});

test("so is that of a dry run, and of a process that died", () => {
  check(new Package("evidence", odd).run("--dry-run", "--messages", "m").messages("m"));
  const dies = { x: "Feature: F\nScenario: S\n* the process dies if 1 is 1" };
  check(new Package("evidence", dies).run("--messages", "m").messages("m"));
});

test("the official formatter shows the run, and none of our own records", async () => {
  const cafe = new Package("showcase", "fixtures/showcase").run("--messages", "m");
  const file = cafe.path("official.html");
  await pipeline(cafe.messages("m"), new CucumberHtmlStream(), createWriteStream(file));
  await inBrowser(file, {}, async (page) => {
    await page.waitForSelector("::-p-text(features/bill.feature)");
    const text = await textOf(page, "body");
    for (const wanted of [/\(9 \/ 13\) passed/, /a tip of \d+%/, /a cent is lost/, /Ordering/]) {
      assert.match(text, wanted);
    }
    assert.doesNotMatch(text, /x\.gherkin-trials/);
  });
});
