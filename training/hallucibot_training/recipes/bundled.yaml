# The model that ships with hallucibot-guard.
encoder: sentence-transformers/all-MiniLM-L6-v2
reader: static
width: 160
members: 3
epochs: 5
batch_size: 128
learning_rate: 0.002
weight_decay: 0.05
warm_up: 0.05
sharpness: 0.8
# Scoring a prompt that seeks no fact is taken to cost 5/3 as much as skipping one that does.
factual_threshold: 0.625
