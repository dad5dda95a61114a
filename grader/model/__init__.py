"""The plain, immutable data that passes between the stages."""
