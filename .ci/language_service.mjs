// Checks that the library behind Cucumber's editor extension reads the step attributes, with the
// settings that docs/ides.md gives. Run it in a folder where that library is installed.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'

const require = createRequire(resolve('package.json'))
const service = require('@cucumber/language-service')
const { WasmParserAdapter } = require('@cucumber/language-service/wasm')

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8')
const settings = JSON.parse(read('docs/ides.md').split('```json')[1].split('```')[0])
const adapter = new WasmParserAdapter(resolve('node_modules/@cucumber/language-service/dist'))
await adapter.init()

const featureOf = (step) => `Feature: F\nScenario: S\nGiven ${step}\n`

// Each step of `steps` must lead to the line of `path` that holds the text beside it.
function check(path, steps) {
  const content = read(path)
  const built = new service.ExpressionBuilder(adapter).build(
    [{ languageName: 'rust', uri: `file:///${path}`, content }],
    settings['cucumber.parameterTypes'],
  )
  const expressions = built.expressionLinks.map((link) => link.expression)
  const index = service.jsSearchIndex(service.buildSuggestions(built.registry, [], expressions))
  for (const [step, attribute] of steps) {
    const at = { line: 2, character: 8 }
    const links = service.getStepDefinitionLocationLinks(featureOf(step), at, built.expressionLinks)
    const lines = links.map((it) => content.split('\n')[it.targetSelectionRange.start.line])
    assert(lines.length > 0 && lines.every((line) => line.includes(attribute)), `${step}: ${lines}`)
  }
  return (typed) => {
    const at = { line: 2, character: 6 + typed.length }
    const items = service.getGherkinCompletionItems(featureOf(typed), at, index)
    return items.map((item) => item.label)
  }
}

const complete = check('crates/macros/tests/programs/library.rs', [
  ['I add 3', '"I add {int}"'],
  ['I take 3', '#[when(expr = "I take {int}")]'],
  ['it is doubled', '#[when(regex = r"^it is (doubled|tripled)$")]'],
  ['it reads "3"', '#[then(regex = r#"^it reads'],
  ['it is even: true', '{bool}'],
])
assert(complete('I tak').includes('I take {int}'))

check('crates/cucumber/tests/parity/steps.rs', [
  ['a sync step spawns', '#[given("a sync step spawns")]'],
  ['numbers 1 2', '#[given(regex = r"^numbers'],
  ['the total is 2', '#[then(expr = "the total is {int}")]'],
])
console.log('the language service reads every form')
