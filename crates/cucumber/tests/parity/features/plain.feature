Feature: Plain
  Scenario: One
    Given plain one

  Scenario: Two
    Given plain two
