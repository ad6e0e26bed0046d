"""The dialogs that change a choice."""
