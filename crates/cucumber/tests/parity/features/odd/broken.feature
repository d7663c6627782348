Feature: Broken
  Scenario: Stray
    Given a step passes
  stray words
