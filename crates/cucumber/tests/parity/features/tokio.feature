Feature: Tokio
  Scenario Outline: Waits <n>
    Given a timer, a task and a socket work
    And a sync step spawns

    Examples:
      | n |
      | 1 |
      | 2 |
