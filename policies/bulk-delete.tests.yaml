tests:
  - name: 10 rows need no approval
    tool: database_delete
    arguments: &delete { database: staging, table: coupons, where: used = 1, limit: 10 }
    expect: { decision: PASS }

  - name: 11 rows need an admin
    tool: database_delete
    arguments: { <<: *delete, limit: 11 }
    expect:
      &approval { decision: REQUIRE_APPROVAL, policy: bulk-delete, rule: 2, approver_role: admin }

  - name: 100 rows can still be approved
    tool: database_delete
    arguments: { <<: *delete, limit: 100 }
    expect: *approval

  - name: 101 rows are denied, even to an admin
    tool: database_delete
    arguments: { <<: *delete, limit: 101 }
    user: { roles: [admin] }
    expect: &denial { decision: DENY, policy: bulk-delete, rule: 1 }

  - name: with no limit, a file delete is of one file
    tool: file_delete
    arguments: { path: exports/*.csv }
    expect: { decision: PASS }

  - name: 11 files need an admin
    tool: file_delete
    arguments: { path: exports/*.csv, limit: 11 }
    expect: *approval

  - name: 101 files are denied
    tool: file_delete
    arguments: { path: exports/*.csv, limit: 101 }
    expect: *denial
