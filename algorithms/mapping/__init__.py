"""Map: making maps, judging them and using them."""
