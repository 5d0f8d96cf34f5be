# The conformance suite.
