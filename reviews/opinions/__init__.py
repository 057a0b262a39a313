"""What reviews and conduct add up to, for the hybrid score."""
