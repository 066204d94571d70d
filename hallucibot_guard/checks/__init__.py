"""Ways to weigh an answer. `built_in.py` lists them."""
