"""Opens what earlier releases stored. It is imported only for such a report, and is not trusted."""
