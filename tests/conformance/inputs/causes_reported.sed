# From gpucc's messages to a line "KERNEL CAUSE" for each refusal. Any other error stays as it is.
s/.*error: kernel '(\w+)' cannot be built for air[^ ]*: .*(Metal has no [^,;]*|static shared memory).*/\1 \2/p
/error:/p
