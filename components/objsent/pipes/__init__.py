"""The spaCy components. Every `Language` imports these modules, so they stay light."""
