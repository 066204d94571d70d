"""`hallucibot doctor`: each part that a gateway needs is tried, and none is changed."""
