"""The figures of docs/classifiers.md. Each module prints Markdown tables."""
