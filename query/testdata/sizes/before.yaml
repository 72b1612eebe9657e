system: shop
domain: shop.cart
types:
  - {name: shop.cart.Size, kind: enum, variants: [Small, Medium]}
events:
  - name: shop.cart.Picked
commands:
  - name: shop.cart.Pick
    input: [{name: size, type: shop.cart.Size}]
    outcomes: [{name: picked, emits: [shop.cart.Picked]}]
