"""The lab's tab: bots play under the visitor's house rules."""
