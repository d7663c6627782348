Feature: Undefined
  Scenario: Defined
    Given a step passes

  Scenario: Missing
    Given nobody wrote this

  @allow.skipped
  Scenario: Allowed
    Then I add 1

  Scenario: Passes first
    Given I add 1
    And nobody wrote this
    And it returns err

  Scenario: Fails first
    Given it returns err
    And nobody wrote this

  Scenario: Ambiguous
    Given I add 1
    And it is vague and unclear
