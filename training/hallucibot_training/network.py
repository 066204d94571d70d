"""The encoder with its two heads."""

import torch
from torch import nn
from transformers import AutoModel

HEADS = ("risk", "factual")


class RiskNetwork(nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(encoder, attn_implementation="eager")
        # Most words are too rare in the data to be learned anew, and the step is far cheaper.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.heads = nn.Linear(self.encoder.config.hidden_size, len(HEADS))

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        weights = attention_mask.unsqueeze(-1).to(states.dtype)
        logits: torch.Tensor = self.heads((states * weights).sum(1) / weights.sum(1))
        return logits
