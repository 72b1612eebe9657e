domain: ledger.common
summary: Types copied from Pedal.

types:
  - name: ledger.common.Currency
    kind: enum
    variants: [EUR, GBP]

  - name: ledger.common.Money
    naming:
      summary: An amount as Pedal reports it.
    kind: struct
    fields:
      - {name: amount, type: Decimal}
      - {name: currency, type: ledger.common.Currency}
    invariants:
      - amount >= 0
