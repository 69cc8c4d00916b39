"""The inner loops of moving among others: neighbours, avoidance and steering forces."""
