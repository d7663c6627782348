@shop
Feature: Steps
  Some prose,
    on two lines.

  Background:
    Given I add 1

  Scenario: Forms
    Given a literal with (brackets), {braces} and/or a \
    And a step passes
    When a step passes
    But then I add exactly -3 and more
    Then a step passes
    And the total is -2

  Scenario: Arguments
    Given 1.5 and x-y and "a \"b\"" cups of tea with milk
    And .5 and é and 'c' cup of coffee !
    And 3 euros in red
    And EUR 4 in green
    And captures one
    And captures one and two!
    And numbers 1 2
    And only the first of 3 4
    * it returns ok

  Scenario: Below a step
    Given shown text
      """
      first
        second \" \"\"\"

      """
    And shown typed
      ```json
      {}
      ```
    When shown table
      | a | b \| c |
      |   | d\ne   |

  Scenario: An error
    Given it returns err

  Scenario: A panic
    Then the total is 2

  Scenario: Not a number
    Given numbers 1 256

  @bad.before
  Scenario: A hook fails
    Given a step passes

  @ignore @expectedFailure @flaky(network) @property(pure) @timeout(30)
  Scenario: Tags that are only labels
    Given a step passes

  @strict
  Rule: A rule
    Background:
      And I add 10

    @told
    Scenario Outline: Row <n>
      About rows.
      Given I add <n>
      And shown row<n>
        | <n> |
      Then the total is <total>

      @first
      Examples:
        | n | total |
        | 1 | 12    |

      Examples: More
        | n | total |
        | 2 | 0     |
        | 3 | 14    |
