# From portable IR to a line "KERNEL CAUSE" for each test that Metal's compiler must refuse.
s/^define .*@(test_\w+_with_doubles)\(.*/\1 Metal has no double/p
s/^define .*@(test_\w+_with_wide_atomics)\(.*/\1 Metal has no atomics on 64 bits/p
s/^define .*@(test_\w+_with_large_shared)\(.*/\1 static shared memory/p
