Feature: Static
  Scenario Outline: Keeps <n>
    Then no other step changes a static from <n>

    Examples:
      | n |
      | 1 |
      | 2 |
      | 3 |
