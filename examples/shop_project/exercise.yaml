reference: shop
files: [prices]
setup: from shop import Cart, price_list
cases:
  - call: price_list("prices/market.csv")
  - call: Cart({}).total()
  - call: |
      cart = Cart({"tea": 3, "jam": 4})
      cart.add("tea", 2)
      cart.add("jam", 5)
      cart.total()
