policies:
  - name: rate-limit
    description: One person's runs make at most 60 calls a minute between them. The rest wait their turn.
    applies_to: ['*']
    rules:
      # The count includes the call being judged. Code steps reach no service, and are not counted.
      # A "finally" step takes back what its run granted, so holding it up would do the harm.
      - condition: >
          context.api_calls_last_minute > 60
          and tool != "execute_code" and not step.in_finally
        action: DELAY
        reason: Your runs have made 60 calls in the last minute.
