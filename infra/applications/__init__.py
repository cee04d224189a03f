"""Running an `eventsourcing` application inside one of our transactions."""
