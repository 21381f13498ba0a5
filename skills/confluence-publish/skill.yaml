name: confluence-publish
description: Publish Markdown as a Confluence page, after a preview
version: 1.0.0
emoji: ':page_facing_up:'
# It writes with the connector's credentials, whatever the requester may do in Confluence.
permissions: [engineer, senior-engineer, sre, manager, admin]
# So that the channel never sees a page that was discarded, or is for a closed space.
reply_to: dm

inputs:
  - name: space
    label: Space
    description: Its key, such as ENG.
    required: true
    pattern: '[^,\s]+'
  - { name: title, label: Title, required: true, max: 255 }
  - name: mode
    label: What to do
    default: create
    options:
      - { label: Create a page, value: create }
      - { label: Replace the page with this title, value: update }
      - { label: Create or replace, value: upsert }
  - { name: markdown, label: Markdown, type: text, required: true, max: 100000 }

outputs: [summary]

steps:
  - id: convert
    description: Convert it to storage format
    action: confluence_convert
    text: '{{inputs.markdown}}'
    outputs: [file]

  # Before the review, so that it can be checked, and is not lost if Confluence refuses.
  - id: hand_over
    description: Send you the converted file
    action: slack_upload_file
    channel: '{{context.user.id}}'
    file: '{{file}}'
    comment: The page in Confluence's storage format. It is not published yet.
    outputs: [file_id]

  - id: preview
    description: Send you a preview
    action: slack_send_message
    channel: '{{context.user.id}}'
    text: |
      Preview of **{{inputs.title | escape}}**:

      {{inputs.markdown}}

  - id: publish
    description: Publish it, once you choose Send
    action: confluence_publish
    inputs:
      space: '{{inputs.space}}'
      title: '{{inputs.title}}'
      mode: '{{inputs.mode}}'
      text: '{{inputs.markdown}}'
    review: true
    outputs: [url, action, version]

  - id: write_up
    description: Give the link
    action: render
    template: |
      {{#if url}}
      **{{inputs.title | escape}}** was {{steps.publish.action}} in {{inputs.space | escape}}, as version {{version}}: {{url}}
      {{else}}
      **{{inputs.title | escape}}** was marked as published in {{inputs.space | escape}}, and Confluence gave no link.
      {{/if}}
    outputs: [summary]

constraints:
  max_execution_time: 3m
  max_cost_usd: 0
  max_api_calls: 6
  allowed_tools: [confluence_convert, slack_upload_file, slack_send_message, confluence_publish]
