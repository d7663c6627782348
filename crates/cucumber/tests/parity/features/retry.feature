Feature: Retry
  Scenario: No tag
    Given a fails 1 time

  @retry
  Scenario: Once is enough
    Given b fails 1 time

  @retry
  Scenario: Once is too few
    Given c fails 2 times

  @retry(2)
  Scenario: Twice is enough
    Given d fails 2 times

  @retry(2).after(0ms)
  Scenario: Twice is too few
    Given e fails 3 times

  @retry.after(0ms) @bad.before
  Scenario: A hook is retried
    Given a step passes

  @retry(3)
  Rule: Inherited
    Scenario: From the rule
      Given f fails 3 times

    @retry(1)
    Scenario: The nearest wins
      Given g fails 2 times
