domain: pedal.common
summary: The vocabulary that every team shares.
naming:
  display: Common

types:
  - name: pedal.common.Currency
    naming:
      summary: The currencies of the cities served.
    kind: enum
    variants: [EUR, GBP]

  - name: pedal.common.Money
    naming:
      summary: An amount in one currency.
    kind: struct
    fields:
      - {name: amount, type: Decimal}
      - {name: currency, type: pedal.common.Currency}
    invariants:
      - amount >= 0

  - name: pedal.common.Coordinates
    naming:
      summary: A WGS 84 position.
    kind: struct
    fields:
      - {name: latitude, type: Decimal}
      - {name: longitude, type: Decimal}
    invariants:
      - latitude >= -90
      - latitude <= 90

  - name: pedal.common.Address
    kind: struct
    fields:
      - {name: street, type: String}
      - {name: postcode, type: String}
      - {name: city, type: String}

  - name: pedal.common.Location
    naming:
      summary: A place that a rider can find.
    kind: struct
    fields:
      - {name: coordinates, type: pedal.common.Coordinates}
      - {name: address, type: Optional<pedal.common.Address>}

  - name: pedal.common.Email
    kind: newtype
    of: String

  - name: pedal.common.Phone
    naming:
      summary: A number in E.164 form.
    kind: newtype
    of: String

  - name: pedal.common.Contact
    naming:
      summary: How a person wants to be reached.
    kind: union
    tag: channel
    variants:
      email: pedal.common.Email
      sms: pedal.common.Phone

  - name: pedal.common.Language
    kind: enum
    variants: [English, German]

  - name: pedal.common.Percentage
    kind: newtype
    of: Integer
    invariants:
      - value >= 0
      - value <= 100
