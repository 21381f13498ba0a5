# The playground answers from the first case for a connector that has no settings.
tests:
  - name: it converts, previews and creates, with no model
    user: &user { id: U01WRITER, roles: [engineer] }
    inputs:
      &inputs { space: ENG, title: Releases, markdown: "# Days\n\nWe ship on **Tuesdays** <3" }
    no_model: true
    answers:
      hand_over: &sent { result: {} }
      preview: *sent
      publish: { result: { action: created, version: 1 } }
    approvals: &send
      - by: requester
        decision: send
        draft: { space: ENG, title: Releases, text: { $contains: '**Tuesdays**' } }
    expect:
      status: completed
      calls:
        - convert
        - { step: hand_over, arguments: { channel: U01WRITER } }
        - { step: preview, arguments: { channel: U01WRITER, text: { $contains: '# Days' } } }
        - { step: publish, arguments: { mode: create } }
      outputs:
        file: { content: '<h1>Days</h1><p>We ship on <strong>Tuesdays</strong> &lt;3</p>' }
      reply: { summary: { $contains: ['**Releases** was created in ENG', 'pageId=98311'] } }

  - name: an upsert says which it did
    user: *user
    inputs: { <<: *inputs, mode: Create or replace }
    answers:
      { hand_over: *sent, preview: *sent, publish: { result: { action: updated, version: 5 } } }
    approvals: *send
    expect:
      status: completed
      calls: [convert, hand_over, preview, { step: publish, arguments: { mode: upsert } }]
      reply: { summary: { $contains: 'updated in ENG, as version 5' } }

  - name: a discarded preview publishes nothing
    user: *user
    inputs: *inputs
    answers: { hand_over: *sent, preview: *sent }
    approvals: [{ by: requester, decision: discard }]
    expect: { status: rejected, calls: [convert, hand_over, preview] }

  - name: no text is refused
    user: *user
    inputs: { <<: *inputs, markdown: '  ' }
    expect: { status: invalid_input }

  - name: Markdown that shows nothing cannot blank a page
    user: *user
    inputs: { <<: *inputs, mode: update, markdown: '[docs]: https://example.com' }
    expect: { status: failed, error: would be empty, calls: [convert] }

  - name: when Confluence is down it fails, and the requester keeps the file
    user: *user
    inputs: *inputs
    answers: { hand_over: *sent, preview: *sent, publish: { error: unavailable } }
    approvals: *send
    expect:
      { status: failed, error: cannot be reached, calls: [convert, hand_over, preview, publish] }

  - name: after a time-out a person decides, and no link is made up
    user: *user
    inputs: *inputs
    answers: { hand_over: *sent, preview: *sent, publish: { error: timeout } }
    approvals: [{ by: requester, decision: send }, { by: requester, decision: mark_done }]
    expect:
      status: completed
      calls: [convert, hand_over, preview, publish]
      reply: { summary: { $contains: gave no link } }

  - name: someone with no role may not publish
    inputs: *inputs
    expect: { status: denied, calls: [] }
