Feature: Undefined
  Scenario: Defined
    Given a step passes

  Scenario: Missing
    Given nobody wrote this

  @allow.skipped
  Scenario: Allowed
    Then I add 1
