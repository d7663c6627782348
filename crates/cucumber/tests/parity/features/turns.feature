Feature: Turns
  Scenario Outline: Meets <n>
    Given 5 scenarios meet
    When a static is set to <n>
    Then the static is <n>

    Examples:
      | n |
      | 1 |
      | 2 |
      | 3 |
      | 4 |
      | 5 |

  @serial
  Scenario: Z
    Given z is alone

  @serial
  Rule: All serial
    Scenario: Y
      Given y is alone

    Scenario: X
      Given x is alone
