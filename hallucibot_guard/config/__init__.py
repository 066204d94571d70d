"""`hallucibot.yaml`: upstreams, retrievers, teams and their keys."""
