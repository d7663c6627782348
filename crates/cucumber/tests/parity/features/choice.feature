Feature: Choice
  @a
  Scenario: Apple
    Given a step passes

  @b
  Scenario: Banana
    Given a step passes

  @a @b
  Scenario: Cherry
    Given a step passes
