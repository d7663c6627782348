Feature: Sums
  Scenario: Every form
    * I add 1
    When I add 3
    And plus 3
    And I take 1
    And I add these rows, 2 times:
      | a |
      | b |
    And it is doubled
    And I multiply by 2
    Then it comes to 40
    And it reads "40"
    And it is even: true
