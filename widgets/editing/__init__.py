"""The dialogs that change a rule's shape: its actions, its groups, a pathway and a second test."""
