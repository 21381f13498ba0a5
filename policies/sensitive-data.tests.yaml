schema:
  - CREATE TABLE customers (id INTEGER, name TEXT, email TEXT, phone TEXT, birth_date TEXT)
  - CREATE TABLE customer_credit_card (customer_id INTEGER, brand TEXT)
  - CREATE TABLE employee_salary (employee_id INTEGER, amount REAL)
  - CREATE TABLE staff (id INTEGER, salary REAL, card_number TEXT)
  - CREATE TABLE sales (id INTEGER, product_name TEXT, amount REAL)
  - CREATE VIEW payroll AS SELECT amount FROM employee_salary
  - CREATE VIEW contacts AS SELECT name, phone AS reach FROM customers

tests:
  - name: a sensitive table
    tool: database_query
    arguments: { database: shop, query: SELECT brand FROM customer_credit_card }
    expect:
      &table { decision: REQUIRE_APPROVAL, policy: sensitive-data, rule: 1, approver_role: admin }

  - name: in capitals, quoted, and with its schema
    tool: database_query
    arguments: { database: shop, query: SELECT amount FROM main."EMPLOYEE_SALARY" }
    expect: *table

  - name: behind a view
    tool: database_query
    arguments: { database: shop, query: SELECT amount FROM payroll }
    expect: *table

  - name: a sensitive column under an alias, read by an admin
    tool: database_query
    arguments: { database: shop, query: SELECT c.Email AS e FROM customers c }
    user: { roles: [admin] }
    expect: &column { decision: REQUIRE_APPROVAL, policy: sensitive-data, rule: 2 }

  - name: a column that only filters
    tool: database_query
    arguments: { database: shop, query: SELECT name FROM customers WHERE birth_date < '1980' }
    expect: *column

  - name: a column that a view renames
    tool: database_query
    arguments: { database: shop, query: SELECT reach FROM contacts }
    expect: *column

  - name: a column inside an aggregate
    tool: database_query
    arguments: { database: shop, query: SELECT MAX(salary) FROM staff }
    expect: *column

  - name: a column in a subquery
    tool: database_query
    arguments: { database: shop, query: SELECT n FROM (SELECT card_number AS n FROM staff) s }
    expect: *column

  - name: a * that takes in a sensitive column
    tool: database_query
    arguments: { database: shop, query: SELECT * FROM customers }
    expect: *column

  - name: a * whose columns are unknown
    tool: database_query
    arguments: { database: shop, query: SELECT * FROM archive }
    expect: { decision: REQUIRE_APPROVAL, policy: sensitive-data, rule: 3 }

  - name: a * with nothing sensitive in it
    tool: database_query
    arguments: { database: shop, query: SELECT * FROM sales }
    expect: { decision: PASS }

  - name: other columns of the same table, and a count
    tool: database_query
    arguments: { database: shop, query: 'SELECT name, COUNT(*) FROM customers GROUP BY name' }
    expect: { decision: PASS }

  - name: a sensitive name that is only text
    tool: database_query
    arguments:
      { database: shop, query: SELECT id FROM sales WHERE product_name = 'employee_salary' }
    expect: { decision: PASS }
