name: customer-data-export
description: A list of customers as a CSV file, sent to you by direct message
version: 1.0.0
emoji: ':card_index:'
permissions: [sales-member, manager, admin]

inputs:
  - name: region
    label: Region
    default: all
    options:
      - { label: All regions, value: all }
      - { label: Americas, value: americas }
      - { label: Asia, value: asia }
      - { label: Europe, value: europe }
  - name: plan
    label: Plan
    default: all
    options:
      - { label: All plans, value: all }
      - { label: Free, value: free }
      - { label: Team, value: team }
      - { label: Enterprise, value: enterprise }
  - name: since
    label: Signed up on or after
    type: date
  - name: personal_data
    label: Personal data to include
    description: An admin must approve an export that has any of these.
    type: list
    options:
      - { label: Email, value: email }
      - { label: Phone, value: phone }
      - { label: Birth date, value: birth_date }

reply_to: dm
outputs: [summary, file]

steps:
  # The query names a personal column only when it is chosen. That is what the sensitive-data
  # policy sees, so the skill needs no approval of its own.
  - id: find_customers
    description: Find the customers
    action: database_query
    query: |
      SELECT id, name, region, plan, signed_up_on
        {{~#if "email" in (inputs.personal_data or [])}}, email{{/if}}
        {{~#if "phone" in (inputs.personal_data or [])}}, phone{{/if}}
        {{~#if "birth_date" in (inputs.personal_data or [])}}, birth_date{{/if}}
      FROM customers
      WHERE 1 = 1
        {{~#if inputs.region != "all"}} AND region = {{inputs.region}}{{/if}}
        {{~#if inputs.plan != "all"}} AND plan = {{inputs.plan}}{{/if}}
        {{~#if inputs.since}} AND signed_up_on >= {{inputs.since}}{{/if}}
      ORDER BY id
    outputs: [rows, row_count]

  - id: make_file
    description: Make the CSV file
    if: row_count > 0
    action: csv_export
    rows: '{{rows}}'
    filename: customers-{{context.now | date}}.csv
    outputs: [file]

  - id: summarise
    description: Say what was exported
    action: render
    template: summary.md
    outputs: [summary]

constraints:
  max_execution_time: 2m
  max_api_calls: 2
  allowed_tools: [database_query, csv_export]
