title: Keep the manual readable
intent: Anyone should be able to mend the manual's wording without waiting for a review.
risk: low
scope:
  write: ["docs/**"]
obligations:
  - id: plain
    statement: The manual is in words that a building manager understands.
    origin: requested
    strength: should
