format: ess/1
system: shop
version: v1
domain: shop.orders
types: [{name: shop.orders.Method, kind: enum, variants: [Card]}]
events: [{name: shop.orders.Paid}, {name: shop.orders.Closed}]
commands:
  - {name: shop.orders.Pay, input: [{name: method, type: shop.orders.Method}],
     outcomes: [{name: paid, emits: [shop.orders.Paid]}]}
  - {name: shop.orders.Close, outcomes: [{name: closed, emits: [shop.orders.Closed]}]}
