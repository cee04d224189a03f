"""The learnt model of each seat's chance to win. docs/champion.md explains it."""
