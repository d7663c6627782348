Feature: Nothing is defined
  Background:
    Given an account "Ann" opened on 2024-01-31 at 09:30

  Scenario: Values
    When I pay 3 (in cash) and/or {cheques} \ "now"
    And I pay 12.50 (in cash) and/or {cheques} \ "now"
    And I add 1 2 3 4 5 6 7 8 9 10 11 and 12
    And it happens at 2024-01-31T09:30:00Z in version 1.2.3
    Then the rows are:
      | a |
    And the text is:
      """json
      {}
      """
    And 账户 is "空"
    And I open the front door

  Scenario: Another keyword
    * I pay 170141183460469231731687303715884105727 (in cash) and/or {cheques} \ "now"
    And the rows are!

  Scenario Outline: Rows
    When <who> moves <Net Amount> as "<type>" on <due date> if <isOpen> with <world>
    Then I open the <side> door

    Examples:
      | who     | Net Amount | type | due date   | isOpen | world | side |
      | Ann Lee | 5          | gift | 2024-02-29 | true   |       | back |
      | Bob     | 5.25       | loan | 2024-03-01 | false  | 7     | side |

  @property(samples=5, seed=1)
  Scenario Outline: A property
    When I book <nights> nights from <arrival> for <price> at <rate>
    Then the <verb> of <n> is known

    Examples:
      | nights: 1..=14 | arrival: date(2025-01-01..=2025-12-31) | price: decimal(0.01..=9.99) | rate: 0.0..1.0 | verb: one_of(sum, mean) | n |

  @property(samples=5, seed=1) @commands
  Scenario Outline: Commands
    When I push <item>
    When I push <item> and <item>
    Then the stack is sound

    Examples:
      | item: 0..=9 |
