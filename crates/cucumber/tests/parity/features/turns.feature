Feature: Turns
  Scenario Outline: Meets <n>
    Given 5 scenarios meet
    Then no other step changes a static from <n>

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
