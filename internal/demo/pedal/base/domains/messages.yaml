domain: pedal.messages
summary: What the service tells its riders.
naming:
  display: Messages

types:
  - name: pedal.messages.Recipient
    naming:
      summary: Whom a message is for; the address is looked up when it is sent.
    kind: newtype
    of: Uuid

  - name: pedal.messages.Template
    kind: enum
    variants: [Welcome, Receipt]

  - name: pedal.messages.MessageId
    kind: newtype
    of: Uuid

entities:
  - name: pedal.messages.Message
    naming:
      summary: One email or text.
    identity: {name: message_id, type: pedal.messages.MessageId}
    fields:
      - {name: recipient, type: pedal.messages.Recipient}
      - {name: template, type: pedal.messages.Template}
    lifecycle:
      initial: Sent
      states: [Sent, Delivered, Bounced]
      terminal: [Delivered, Bounced]
      transitions:
        - {name: deliver, from: [Sent], to: Delivered}
        - {name: bounce, from: [Sent], to: Bounced}

commands:
  - name: pedal.messages.SendMessage
    naming:
      summary: Hand a message to a carrier.
    input:
      - {name: recipient, type: pedal.messages.Recipient}
      - {name: template, type: pedal.messages.Template}
    outcomes:
      - name: sent
        creates: pedal.messages.Message
        instance: message_id
        sets:
          recipient: input.recipient
          template: input.template
        emits: [pedal.messages.MessageSent]
        payload:
          pedal.messages.MessageSent:
            message_id: {generated: true}
      - name: carrier-down
        external: Every carrier refuses the message.
        error: pedal.messages.CarrierUnavailable

  - name: pedal.messages.ConfirmDelivery
    naming:
      summary: Record that a message arrived.
    input:
      - {name: message_id, type: pedal.messages.MessageId}
    outcomes:
      - name: delivered
        moves: pedal.messages.Message.deliver
        instance: message_id
        emits: [pedal.messages.MessageDelivered]
        payload:
          pedal.messages.MessageDelivered:
            message_id: input.message_id
      - name: wrong-state
        wrong_state: true
        error: pedal.messages.MessageStateConflict

  - name: pedal.messages.RecordBounce
    naming:
      summary: Record that a message came back.
    input:
      - {name: message_id, type: pedal.messages.MessageId}
    outcomes:
      - name: bounced
        moves: pedal.messages.Message.bounce
        instance: message_id
        emits: [pedal.messages.MessageBounced]
        payload:
          pedal.messages.MessageBounced:
            message_id: input.message_id
            recipient: {subject: recipient}
      - name: wrong-state
        wrong_state: true
        error: pedal.messages.MessageStateConflict

events:
  - name: pedal.messages.MessageSent
    fields:
      - {name: message_id, type: pedal.messages.MessageId}

  - name: pedal.messages.MessageDelivered
    fields:
      - {name: message_id, type: pedal.messages.MessageId}

  - name: pedal.messages.MessageBounced
    fields:
      - {name: message_id, type: pedal.messages.MessageId}
      - {name: recipient, type: pedal.messages.Recipient}

  - name: pedal.messages.MessageEscalated
    fields:
      - {name: recipient, type: pedal.messages.Recipient}

errors:
  - name: pedal.messages.MessageStateConflict
    summary: The message is not in a state that allows this.

  - name: pedal.messages.CarrierUnavailable
    summary: No carrier took the message.
