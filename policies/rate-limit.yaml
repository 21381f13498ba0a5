policies:
  - name: rate-limit
    description: One person's runs make at most 60 calls a minute between them.
    applies_to: ['*']
    rules:
      # The count includes the call being judged. Code steps reach no service, and are not counted.
      # A "finally" step takes back what its run granted, so refusing it would do the harm.
      - condition: >
          context.api_calls_last_minute > 60
          and tool != "execute_code" and not step.in_finally
        action: DENY
        reason: Your runs have made 60 calls in the last minute. Wait a minute, and try again.
