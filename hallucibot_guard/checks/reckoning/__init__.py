"""Whether a value in a claim is the one that its sources lead to, by copying or by arithmetic."""
