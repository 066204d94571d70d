"""Wire formats: how each API spells a conversation, a reply and a stream."""
