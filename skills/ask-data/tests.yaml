schema:
  - CREATE TABLE sales (id, date, product_name, amount)
  - CREATE TABLE customers (id, name, region, plan, signed_up_on, email, phone, birth_date)
  - CREATE TABLE employee_salary (name, salary)

tests:
  - name: a usual question
    user: &sales { roles: [sales-member] }
    inputs: &question { question: What sells best? }
    answers: &usual
      schema: &schema
        result:
          tables:
            - name: sales
              columns: [{ name: product_name, type: TEXT }, { name: amount, type: REAL }]
          missing: []
          dialect: SQLite
      plan: &plan
        result:
          sql: &totals "SELECT product_name, SUM(amount) AS total\nFROM sales GROUP BY 1"
          note: ''
      fetch:
        result:
          { rows: &rows [{ product_name: Desk, total: 45231.5 }], truncated: false, query: *totals }
      explain: { result: 'Desks sell best, at $45.2K.' }
    expect:
      status: completed
      private: false
      calls:
        - schema
        - {
            step: plan,
            arguments: { prompt: { $contains: [SQLite, product_name, What sells best?] } },
          }
        - { step: fetch, arguments: { generated_query: *totals, max_rows: 50 } }
        - explain
      reply:
        answer: |
          Desks sell best, at $45.2K.

          | product_name | total |
          | --- | ---: |
          | Desk | 45231.5 |

          A model wrote this query, so check that it asks what you meant:

              SELECT product_name, SUM(amount) AS total
              FROM sales GROUP BY 1

  - name: an empty result is not put into words
    user: *sales
    inputs: *question
    answers:
      schema: *schema
      plan: *plan
      fetch: { result: { rows: [], truncated: false, query: *totals } }
    expect:
      status: completed
      reply: { answer: { $contains: [The query found no rows., FROM sales] } }

  - name: a result that was cut says so
    user: *sales
    inputs: *question
    answers:
      <<: *usual
      fetch: { result: { rows: *rows, truncated: true, query: *totals } }
    expect:
      status: completed
      reply: { answer: { $contains: These are only the first } }

  - name: an invented figure never reaches the answer
    user: *sales
    inputs: *question
    answers:
      <<: *usual
      explain: { result: Desks make up 80% of sales., times: 2 }
    expect:
      status: completed
      reply: { answer: { $contains: [45231.5, written without a model], $lacks: 80% } }

  - name: a write is refused
    user: *sales
    inputs: { question: Clear out the sales }
    answers:
      schema: *schema
      plan: { result: { sql: DELETE FROM sales, note: '' } }
    expect: { status: denied, error: Only a plain read is allowed, calls: [schema, plan] }

  - name: a table out of scope is refused, and nobody is asked
    user: *sales
    inputs: { question: Who earns the most? }
    answers:
      schema: *schema
      plan: { result: { sql: SELECT name FROM employee_salary ORDER BY salary DESC, note: '' } }
    expect:
      status: denied
      error: reads employee_salary, and may read only sales and customers
      calls: [schema, plan]

  - name: a sensitive column needs approval, and the answer is then private
    user: *sales
    inputs: { question: Who is our first customer? }
    answers:
      schema: *schema
      plan: { result: { sql: &first SELECT * FROM customers WHERE id = 1, note: '' } }
      fetch: { result: { rows: [{ email: ada@example.com }], truncated: false, query: *first } }
      explain: { result: It is Ada. }
    approvals: [{ by: admin, decision: approve, policy: sensitive-data }]
    expect: { status: completed, private: true, reply: { answer: { $contains: It is Ada. } } }

  - name: with no model, it fails and says what to set up
    user: *sales
    inputs: *question
    no_model: true
    answers: { schema: *schema }
    expect: { status: failed, error: No model is configured, calls: [schema] }

  - name: no role
    inputs: *question
    expect: { status: denied, error: sales-member, calls: [] }
