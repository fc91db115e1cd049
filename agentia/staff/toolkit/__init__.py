"""What staff tools stand on: how one is declared, what an agent may see, and what must wait."""
