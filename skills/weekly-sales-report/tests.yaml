tests:
  - name: a usual week
    user: &sales { roles: [sales-member] }
    now: 2026-03-31
    answers: &usual
      fetch_sales:
        result:
          - &desk {
              product_name: Desk,
              sales: 3000,
              previous_sales: 2000,
              orders: 6,
              previous_orders: 4,
            }
          - { product_name: Lamp, sales: 300, previous_sales: 1000, orders: 3, previous_orders: 10 }
      write_insights:
        result: '- Desks made up for lamps.'
        usage: { input_tokens: 400, output_tokens: 20 }
      post_report: { result: '1774915200.000100' }
      post_chart: {}
    expect:
      status: completed
      calls:
        - step: fetch_sales
          arguments:
            query: { $contains: date >= '2026-03-18' AND date < '2026-04-01' }
        - draw_chart
        - step: write_insights
          arguments:
            prompt: { $contains: [2026-03-25 to 2026-03-31, Lamp] }
        - step: post_report
          arguments: { channel: '#sales-reports', text: { $contains: Desks made up for lamps. } }
        - step: post_chart
          arguments: { thread_ts: '1774915200.000100', file: { name: sales-2026-03-31.png } }
      outputs:
        report_text: |
          ## Sales report, 2026-03-25 to 2026-03-31

          **$3,300.00** from **9 orders**, up 10% on the week before ($3,000.00).

          | Top products | Sales | Orders | Change |
          | --- | ---: | ---: | ---: |
          | Desk | $3,000.00 | 6 | +50% |
          | Lamp | $300.00 | 3 | -70% |

          ### Insights

          - Desks made up for lamps.

  - name: an empty week has no chart, and asks no model
    user: *sales
    now: 2026-03-31
    inputs: { week_offset: Last week }
    answers:
      fetch_sales: { result: [] }
      post_report: {}
    expect:
      status: completed
      calls: [fetch_sales, post_report]
      outputs:
        chart: null
        report_text: { $contains: [2026-03-18 to 2026-03-24, There were no sales] }

  - name: a new product has no change to show
    user: *sales
    no_model: true
    answers:
      fetch_sales:
        result:
          - *desk
          - { product_name: Pad, sales: 1500, previous_sales: 0, orders: 3, previous_orders: 0 }
      post_report: {}
      post_chart: {}
    expect:
      status: completed
      cost_usd: 0
      outputs:
        report_text:
          $contains:
            - '| Pad | $1,500.00 | 3 | new |'
            - Pad gained the most, $1,500.00, having had no sales the week before.
            - 'written without a model: no model is configured'

  - name: with the model down, the report goes out and says so
    user: *sales
    answers:
      <<: *usual
      write_insights: { error: unavailable }
    expect:
      status: completed
      cost_usd: 0
      outputs:
        report_text:
          $contains:
            - Lamp fell the most, by $700.00.
            - 'written without a model: the model did not answer'

  - name: an invented figure is repaired before the report goes out
    user: *sales
    answers:
      <<: *usual
      write_insights:
        - result: '- Desks rose 65%.'
        - result: '- Desks rose 50%, to $3K.'
    expect:
      status: completed
      outputs: { report_text: { $contains: 'Desks rose 50%, to $3K.', $lacks: 65% } }

  - name: with the database down, nothing is posted
    user: *sales
    answers:
      fetch_sales: { error: unavailable, message: The database cannot be reached. }
    expect: { status: failed, error: The database cannot be reached., calls: [fetch_sales] }

  - name: no role
    expect: { status: denied, error: sales-member, calls: [] }
