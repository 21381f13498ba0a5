name: weekly-sales-report
description: Sales for a week against the week before, with a chart and insights
version: 1.0.0
emoji: ':bar_chart:'
permissions: [sales-member, manager, admin]

inputs:
  - name: week_offset
    label: Week
    description: A week is seven days, and this one ends today. Another is a number of weeks ago.
    type: integer
    default: 0
    min: 0
    max: 520
    options:
      - { label: This week, value: 0 }
      - { label: Last week, value: 1 }
      - { label: Two weeks ago, value: 2 }
    allow_other: true

outputs: [report_text, chart]

steps:
  - id: period
    description: Work out the two weeks
    action: execute_code
    code: |
      from datetime import datetime, timedelta

      last_day = datetime.now() - timedelta(weeks=inputs.week_offset)

      def day(offset):
          return (last_day + timedelta(days=offset)).strftime("%Y-%m-%d")

      return {
          "previous_start": day(-13),
          "start_date": day(-6),
          "end_date": day(0),
          "day_after": day(1),
      }
    outputs: [previous_start, start_date, end_date, day_after]

  # Each week stops short of the next one's first day, so "date" may also hold a local time.
  - id: fetch_sales
    description: Add up sales by product
    action: database_query
    query: |
      SELECT product_name,
             SUM(CASE WHEN date >= {{start_date}} THEN amount ELSE 0 END) AS sales,
             SUM(CASE WHEN date <  {{start_date}} THEN amount ELSE 0 END) AS previous_sales,
             COUNT(CASE WHEN date >= {{start_date}} THEN 1 END) AS orders,
             COUNT(CASE WHEN date <  {{start_date}} THEN 1 END) AS previous_orders
      FROM sales
      WHERE date >= {{previous_start}} AND date < {{day_after}}
      GROUP BY product_name
      ORDER BY product_name
    outputs: [products]

  - id: figures
    description: Compute totals, changes and the top five
    action: execute_code
    language: javascript
    code: |
      const cents = (amount) => Math.round(amount * 100) / 100;
      const change = (now, before) => (before > 0 ? (now - before) / before : null);
      const products = steps.products.map((row) => ({
        ...row,
        product_name: row.product_name ?? '(no name)',
        sales: cents(row.sales ?? 0),
        previous_sales: cents(row.previous_sales ?? 0),
        change: change(row.sales, row.previous_sales),
      }));
      const total = (field) => cents(products.reduce((sum, row) => sum + row[field], 0));
      const gain = (row) => row.sales - row.previous_sales;
      const byGain = [...products].sort((a, b) => gain(b) - gain(a));

      return {
        total_sales: total('sales'),
        previous_total: total('previous_sales'),
        total_change: change(total('sales'), total('previous_sales')),
        order_count: total('orders'),
        previous_order_count: total('previous_orders'),
        top_products: products
          .filter((row) => row.orders > 0)
          .sort((a, b) => b.sales - a.sales)
          .slice(0, 5),
        biggest_rise: byGain.find((row) => gain(row) > 0) ?? null,
        biggest_fall: byGain.reverse().find((row) => gain(row) < 0) ?? null,
      };
    outputs:
      - total_sales
      - previous_total
      - total_change
      - order_count
      - previous_order_count
      - top_products
      - biggest_rise
      - biggest_fall

  - id: draw_chart
    description: Draw the chart
    if: order_count > 0
    action: chart_render
    type: bar
    title: Top products, {{start_date}} to {{end_date}}
    data: '{{top_products}}'
    x: product_name
    y: [sales, previous_sales]
    labels: [Sales, The week before]
    filename: sales-{{end_date}}.png
    outputs: [chart]

  - id: write_insights
    description: Write the insights
    if: order_count > 0
    action: ai_generate
    context:
      include: [steps.figures.*]
    prompt: |
      The context holds a shop's sales in US dollars for {{start_date}} to {{end_date}}, beside the
      seven days before. A "change" is a fraction, and null where there was nothing to compare with.

      Write two or three Markdown bullet points for the sales team on what stands out. Use only
      these figures, work out no new ones, and do not guess at causes. Write nothing but the bullet
      points.
    verify: { numbers: true, max_length: 1200 }
    max_tokens: 1000
    fallback: insights.md
    outputs: [insights]

  - id: report
    description: Put the report together
    action: render
    template: report.md
    outputs: [report_text]

  - id: post_report
    description: 'Post it to #sales-reports'
    action: slack_send_message
    channel: '#sales-reports'
    text: '{{report_text}}'
    outputs: [slack_message_id]

  - id: post_chart
    description: Add the chart to the post
    if: chart
    action: slack_upload_file
    channel: '#sales-reports'
    thread_ts: '{{slack_message_id}}'
    file: '{{chart}}'

constraints:
  max_execution_time: 5m
  max_cost_usd: 0.5
  max_api_calls: 10
  allowed_tools: [database_query, chart_render, slack_send_message, slack_upload_file]
