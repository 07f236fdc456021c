"""The adversary's game, and the Playground's controls and presets."""
