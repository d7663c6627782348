Feature: Texts
  Scenario: Digits of other scripts
    Given the digits ٣٤ and -１２

  Scenario: A float before a word
    Given the measure 1.5x
    And the measure 1e3e
    And the measure 12.y

  Scenario Outline: A line end in <kind>
    Given a step passes
    And anything in <text> goes

    Examples:
      | kind    | text   |
      | a value | a\nb   |
      | no case | a b    |

  Scenario: Wide blanks
    Given shown cells
      |  a  | 　b　 |

  Scenario: A fence in a comment
    Given shown text
      """
      # """
      end
      """
