systems:
  - name: pedal
    path: pedal
    owners:
      "*": [platform]
      "pedal.billing.*": [payments]
      "pedal.fleet.*": [fleet]
      "pedal.passes.*": [growth]
      "pedal.riders.*": [riders]
      "pedal.rides.*": [rides]
      "pedal.workshop.*": [workshop]

  - name: ledger
    path: ledger
    owners: {"*": [finance], "ledger.common.*": [finance, payments]}
    dependencies:
      - {from: ledger.books.PostEntry, system: pedal, to: pedal.billing.ChargeSettled}
      - {from: ledger.books.ReverseEntry, system: pedal, to: pedal.billing.ChargeRefunded}
    mirrors:
      - {type: ledger.common.Money, system: pedal, of: pedal.common.Money}

  - name: atlas
    path: atlas
    owners: {"*": [maps]}
    dependencies:
      - {from: atlas.map.AddMarker, system: pedal, to: pedal.fleet.StationOpened}
      - {from: atlas.map.RemoveMarker, system: pedal, to: pedal.fleet.StationDismantled}
    mirrors:
      - {type: atlas.map.Position, system: pedal, of: pedal.common.Coordinates}
