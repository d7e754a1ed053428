"""The reformed rules: more kinds of bettor, stakes that follow the evidence, and a speller that learns."""
