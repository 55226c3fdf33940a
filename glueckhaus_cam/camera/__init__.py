"""The camera and the watcher, in a process of their own that may hang or die without stopping the table."""
