Feature: Nameless
  Scenario: Read
    Given a step passes
