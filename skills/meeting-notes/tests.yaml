tests:
  - name: a thread becomes notes, once its requester sends the draft
    inputs:
      &link {
        channel: '#team',
        source: 'https://example.slack.com/archives/C01TEAM/p1767603600000100',
      }
    answers: &usual
      thread:
        result:
          messages: &messages
            - { author: Hana, text: 'Have we decided on a day?', at: &at '2026-01-05T09:00:00Z' }
            - { author: Joon, text: We agreed to ship on Tuesday., at: *at }
            - { author: Hana, text: I’ll write the release notes by Monday., at: *at }
            - { author: Joon, text: I will not be in on Friday., at: *at }
          truncated: false
      post: &posted { result: {} }
      extract: &answer
        result:
          decisions: [Ship on Tuesday]
          action_items: [{ task: Write the release notes, owner: Hana, due: Monday }]
    approvals: &send [{ by: requester, decision: send }]
    expect:
      status: completed
      private: true
      calls: [thread, extract, { step: post, arguments: { channel: '#team' } }]
      reply:
        notes:
          $contains: ['- Ship on Tuesday', '- **Hana**: Write the release notes (due: Monday)']
          $lacks: [without a model, too long]

  - name: with no model, a question or a refusal is neither a decision nor a task
    inputs: *link
    no_model: true
    answers:
      { post: *posted, thread: &thread { result: { messages: *messages, truncated: false } } }
    approvals: *send
    expect:
      status: completed
      outputs:
        by_rule:
          decisions: [We agreed to ship on Tuesday.]
          action_items:
            [{ task: I'll write the release notes by Monday., owner: Hana, due: Monday }]
        notes: { $contains: [We agreed to ship on Tuesday, written without a model] }

  - name: pasted text needs no Slack, and its labels, lists and speakers are understood
    inputs:
      channel: '#team'
      source: "See https://example.com/agenda\r\n**Decisions:**\r\n- Keep the old API\r\n\r\n## Action items\r\n1. Mina: update the docs\r\n2. Book a room\r\nOther news\r\n- Lunch was good\r\n[10:02] Joon: Mina Park will call the vendor by 2026-01-09\r\nHana: It will rain\r\nTODO: renew the domain"
    no_model: true
    answers: { post: *posted }
    approvals: *send
    expect:
      status: completed
      calls: [post]
      outputs:
        by_rule:
          decisions: [Keep the old API]
          action_items:
            - { task: update the docs, owner: Mina, due: '' }
            - { task: Book a room, owner: '' }
            - { owner: Mina Park, due: '2026-01-09' }
            - { task: renew the domain, owner: '' }
        notes: { $contains: '**No owner**: Book a room' }

  - name: so is Korean
    inputs:
      channel: '#team'
      source: |
        하나: 화요일에 배포하기로 했습니다.
        준: 제가 금요일까지 문서를 고치겠습니다.
        하나: 점심은 뭐 먹을까요?
    no_model: true
    answers: { post: *posted }
    approvals: *send
    expect:
      status: completed
      outputs:
        by_rule:
          decisions: [화요일에 배포하기로 했습니다.]
          action_items: [{ owner: 준, due: 금요일 }]

  - name: in a thread, the first person is the message's author
    inputs: *link
    no_model: true
    answers:
      post: *posted
      thread:
        result:
          messages:
            - { author: Hana, text: I will send it, at: *at }
            - { author: Joon, text: Then I will check it, at: *at }
            - { author: Hana, text: We will update the wiki., at: *at }
            - { author: Joon, text: "we'll book the room", at: *at }
            - { author: Hana, text: Leave the invoice to me., at: *at }
            - { author: Joon, text: Let me call them., at: *at }
            - { author: Hana, text: "I'm going to fix the build", at: *at }
            - { author: Joon, text: Mina and I will write the plan., at: *at }
            - { author: Hana, text: 'Mina, please draft it and I will review', at: *at }
            - { author: Joon, text: 'TODO: me: renew the domain', at: *at }
            - { author: Hana, text: 내가 보낼게, at: *at }
            - { author: Joon, text: 저희가 정리하겠습니다., at: *at }
            - { author: Hana, text: She will sign it., at: *at }
            - { author: Joon, text: Let me know what you think., at: *at }
          truncated: false
    approvals: *send
    expect:
      status: completed
      outputs:
        by_rule:
          action_items:
            - { task: I will send it, owner: Hana }
            - { owner: Joon }
            - { owner: Hana }
            - { owner: Joon }
            - { owner: Hana }
            - { owner: Joon }
            - { owner: Hana }
            - { owner: Mina and Joon }
            - { owner: Mina }
            - { task: renew the domain, owner: Joon }
            - { owner: Hana }
            - { owner: Joon }
            - { task: She will sign it., owner: '' }

  - name: in a transcript, it is whoever is speaking
    inputs:
      channel: '#team'
      source: |
        I will take the minutes.
        Hana: I will send it
        I will also print it.
        [10:02 AM] Joon Park: I will call them
        Mina (10:03): I will book a room
        00:10:04 Sora: I'll ask legal
        Dae Kim  10:05 AM
        Fine. I will pay.
        Note: I will be quick about the invoice
        하나 오전 10:06
        제가 보내겠습니다.
        <v Yuna>I will test it</v>
    no_model: true
    answers: { post: *posted }
    approvals: *send
    expect:
      status: completed
      outputs:
        by_rule:
          action_items:
            - { task: I will take the minutes., owner: '' }
            - { task: I will send it, owner: Hana }
            - { owner: Hana }
            - { task: I will call them, owner: Joon Park }
            - { owner: Mina }
            - { owner: Sora }
            - { owner: Dae Kim }
            - { owner: Dae Kim }
            - { owner: 하나 }
            - { task: I will test it, owner: Yuna }

  - name: a revision replaces the draft
    inputs: *link
    answers:
      <<: *usual
      extract: [*answer, { result: { decisions: [Ship next Tuesday], action_items: [] } }]
    approvals:
      - { by: requester, decision: revise, feedback: It is next Tuesday. Drop the task. }
      - { by: requester, decision: send, draft: { text: { $contains: Ship next Tuesday } } }
    expect:
      status: completed
      reply: { notes: { $contains: Ship next Tuesday, $lacks: Hana } }

  - name: a discarded draft is not posted
    inputs: *link
    answers: { thread: *thread, extract: *answer }
    approvals: [{ by: requester, decision: discard }]
    expect: { status: rejected, calls: [thread, extract] }

  - name: a thread with no text asks no model and no reviewer
    inputs: *link
    answers:
      thread: { result: { messages: [{ author: Hana, text: '', at: *at }], truncated: false } }
    expect: { status: completed, calls: [thread] }

  - name: a meeting that settled nothing says so
    inputs: { channel: '#team', source: 'Hana: Nice weather.' }
    no_model: true
    answers: { post: *posted }
    approvals: *send
    expect:
      status: completed
      reply: { notes: { $contains: ["Decisions\n\nNone was found", "items\n\nNone was found"] } }

  - name: a thread that was cut says so
    inputs: *link
    answers: { <<: *usual, thread: { result: { messages: *messages, truncated: true } } }
    approvals: *send
    expect: { status: completed, reply: { notes: { $contains: its end was not read } } }

  - name: when the model is down, the rules write the draft
    inputs: *link
    answers: { post: *posted, thread: *thread, extract: { error: unavailable } }
    approvals: *send
    expect:
      status: completed
      reply: { notes: { $contains: ['**Hana**', written without a model] } }

  - name: when Slack is down it fails
    inputs: *link
    answers: { thread: { error: unavailable } }
    expect: { status: failed, error: cannot be reached }
