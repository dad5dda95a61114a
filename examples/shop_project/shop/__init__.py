from shop.cart import Cart
from shop.prices import price_list

__all__ = ["Cart", "price_list"]
