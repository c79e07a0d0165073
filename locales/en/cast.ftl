## Casts, secrets, players' characters and visits.
