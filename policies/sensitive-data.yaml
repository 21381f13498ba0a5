# Put your own tables and columns here, in lower case. sql.tables and sql.columns hold what a query
# really touches: in any clause, behind an alias, through a * and inside a view.
policies:
  - name: sensitive-data
    description: An admin approves each read of card, pay or personal data.
    applies_to: [database_query]
    rules:
      - condition: >
          "customer_credit_card" in sql.tables or "employee_salary" in sql.tables
        action: REQUIRE_APPROVAL
        reason: The query reads a table of card or pay data.
      - condition: >
          "email" in sql.columns or "phone" in sql.columns or "birth_date" in sql.columns
          or "card_number" in sql.columns or "salary" in sql.columns
        action: REQUIRE_APPROVAL
        reason: The query reads personal data, such as emails, phone numbers or birth dates.
      # A * is left only where the database could not say which columns it stands for.
      - condition: >
          "*" in sql.columns
        action: REQUIRE_APPROVAL
        reason: The query reads columns that could not be listed, and some may be sensitive.
