"""What the tagger does around its network: windows, inputs and decoding. No torch."""
