"""The pieces of a derivation that several topics share: wording, arithmetic, row reduction and pictures."""
