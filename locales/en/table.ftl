## Dice, and the versions of a reply.
