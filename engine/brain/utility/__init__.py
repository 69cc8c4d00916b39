"""The utility decider: `inputs` measures, `scoring` weighs and selects, `explanation` tells."""
