tests:
  - name: the 60th call
    tool: slack_send_message
    arguments: { text: Hello }
    calls_last_minute: 60
    expect: { decision: PASS }

  - name: the 61st call
    tool: slack_send_message
    arguments: { text: Hello }
    calls_last_minute: 61
    expect: &delay { decision: DELAY, policy: rate-limit, rule: 1 }

  - name: an admin's 61st call
    tool: ai_generate
    user: { roles: [admin] }
    calls_last_minute: 61
    expect: *delay

  - name: a script is a call too
    tool: run_script
    calls_last_minute: 61
    expect: *delay

  - name: a code step is not
    tool: execute_code
    calls_last_minute: 61
    expect: { decision: PASS }

  - name: clean-up is let through
    tool: run_script
    in_finally: true
    calls_last_minute: 61
    expect: { decision: PASS }
