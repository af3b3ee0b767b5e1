"""The one reader of orders and rules, in English and French.

A false rule costs more than a missed one, so the reader works by consent: a clause gives a rule
only if every word of it is accounted for. A sentence passes through these modules in turn:

- `masking` hides its quotations, whose words are never orders;
- `orders` rewords it, so that a ban opens with "never" and an obligation with its verb;
- `wordings` finds what it demands: a count, a language, a format, a phrase;
- `clauses` keeps the demands that have nothing around them but the words of `vocabulary`;
- `places` keeps those that bind the whole reply, given where the sentence stands.
"""
