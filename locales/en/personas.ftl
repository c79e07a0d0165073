## Drafting a persona, and viewing one.
