"""Making the model's weights from self-play. docs/champion.md explains the method."""
