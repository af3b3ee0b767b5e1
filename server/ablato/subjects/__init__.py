"""What can be measured: each subject turns a variant and an input into a reply."""
