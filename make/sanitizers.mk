# The compiler and the runtime, built with sanitizers.
