"""What a policy does to real answers, beside no guard, a random choice, and everything."""
