tests:
  - name: a manager may not insert
    tool: database_insert
    arguments: &insert { database: production, table: coupons, rows: [{ code: SPRING }] }
    user: { roles: [manager] }
    expect: &denial { decision: DENY, policy: production-writes, rule: 1 }

  - name: someone with no role may not update
    tool: database_update
    arguments: { database: production, table: coupons, set: { used: 1 }, where: id = 7, limit: 1 }
    expect: *denial

  - name: a delete that could be approved elsewhere is denied here
    tool: database_delete
    arguments: { database: production, table: coupons, where: used = 1, limit: 50 }
    expect: *denial

  - name: a second production database is covered
    tool: database_insert
    arguments: { <<: *insert, database: Production_EU }
    expect: *denial

  - name: an admin may, and must still confirm
    tool: database_insert
    arguments: *insert
    user: { roles: [admin] }
    expect: { decision: PASS }

  - name: other databases are left alone
    tool: database_insert
    arguments: { <<: *insert, database: products }
    expect: { decision: PASS }

  - name: reads are left alone
    tool: database_query
    arguments: { database: production, query: SELECT code FROM coupons }
    expect: { decision: PASS }
