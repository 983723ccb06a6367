"""`watch`: games that are played as a browser shows them."""
