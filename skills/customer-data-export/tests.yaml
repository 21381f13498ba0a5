schema:
  - CREATE TABLE customers (id, name, region, plan, signed_up_on, email, phone, birth_date)

tests:
  - name: with no personal data, nobody is asked
    user: &sales { roles: [sales-member] }
    now: 2026-03-31
    answers:
      find_customers:
        result:
          - &first { id: 1, name: 김서연, region: asia, plan: team, signed_up_on: 2026-01-05 }
          - { id: 2, name: =1+1, region: europe, plan: free, signed_up_on: 2026-02-10 }
    expect:
      status: completed
      private: true
      calls:
        - step: find_customers
          arguments:
            query: |
              SELECT id, name, region, plan, signed_up_on
              FROM customers
              WHERE 1 = 1
              ORDER BY id
        - make_file
      reply:
        summary: |
          Your export has **2 customers**.

          - Region: all
          - Plan: all
          - Signed up: at any time
        file:
          name: customers-2026-03-31.csv
          content: |
            id,name,region,plan,signed_up_on
            1,김서연,asia,team,2026-01-05
            2,'=1+1,europe,free,2026-02-10

  - name: personal data is exported once an admin approves
    user: *sales
    inputs: { region: Asia, plan: team, since: 2026-01-01, personal_data: [email, birth_date] }
    approvals:
      - { by: admin, decision: approve, step: find_customers, policy: sensitive-data }
    answers:
      find_customers:
        result: [{ <<: *first, email: customer1@example.com, birth_date: 1990-07-01 }]
    expect:
      status: completed
      private: true
      calls:
        - step: find_customers
          arguments:
            query: |
              SELECT id, name, region, plan, signed_up_on, email, birth_date
              FROM customers
              WHERE 1 = 1 AND region = 'asia' AND plan = 'team' AND signed_up_on >= '2026-01-01'
              ORDER BY id
        - make_file
      reply:
        summary: { $contains: ['**1 customer**', 'on or after 2026-01-01', 'email, birth date'] }
        file: { content: { $contains: customer1@example.com } }

  - name: a rejection reads nothing
    user: *sales
    inputs: { personal_data: [phone] }
    approvals:
      - { by: admin, decision: reject, reason: Use the CRM for calls. }
    expect: { status: rejected, error: Use the CRM for calls., calls: [] }

  - name: an approval that expires reads nothing
    user: *sales
    inputs: { personal_data: [birth_date] }
    approvals:
      - { decision: expire }
    expect: { status: expired, calls: [] }

  - name: an admin's own export waits for another admin
    user: { roles: [admin] }
    inputs: { personal_data: [email] }
    expect: { status: waiting_approval, calls: [] }

  - name: nobody matches
    user: *sales
    inputs: { plan: enterprise }
    answers:
      find_customers: { result: [] }
    expect:
      status: completed
      calls: [find_customers]
      outputs: { file: null }
      reply:
        summary: { $contains: ['No customers match', 'Plan: enterprise'] }

  - name: a column that is not on offer
    user: *sales
    inputs: { personal_data: [card_number] }
    expect: { status: invalid_input, error: personal_data }

  - name: no role
    expect: { status: denied, error: sales-member, calls: [] }
