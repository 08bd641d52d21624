"""What a recipe holds, in whichever syntax, and what its fields mean."""
