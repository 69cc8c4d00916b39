"""Value iteration, Q-learning and game-tree search."""
