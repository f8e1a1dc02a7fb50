"""What opens over a screen: the ledger, the queue, the gauge, help and dialogs."""
