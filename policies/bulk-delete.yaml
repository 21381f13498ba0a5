# A delete changes nothing when more than its "limit" match, so the limit is its true size.
policies:
  - name: bulk-delete
    description: A second person checks a large delete, and a very large one is not made at all.
    applies_to: [database_delete, file_delete]
    rules:
      - condition: arguments.limit > 100
        action: DENY
        reason: One step may delete at most 100 rows or files.
      - condition: arguments.limit > 10
        action: REQUIRE_APPROVAL
        reason: This may delete more than 10 rows or files.
