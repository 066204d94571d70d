"""The proxy and the `hallucibot` command."""
