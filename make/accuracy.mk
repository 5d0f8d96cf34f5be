# The measurement of the maths functions' accuracy.
