policies:
  - name: production-writes
    description: Only admins change a database whose name starts with "production".
    applies_to: [database_write]
    rules:
      - condition: >
          (arguments.database | lower | starts_with("production"))
          and "admin" not in context.user.roles
        action: DENY
        reason: Only an admin may change a production database.
