Feature: Hooks
  @bad.before
  Scenario: Before
    Given a step passes

  @bad.after
  Scenario: After
    Given a step passes

  @bad.before @bad.after
  Scenario: Both
    Given a step passes

  @bad.after
  Scenario: A step and a hook
    Given it returns err

  @bad.after
  Scenario: An undefined step and a hook
    Given a step passes
    And nobody wrote this

  @bad.after @retry
  Scenario: Retried
    Given a step passes
