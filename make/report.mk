# What `gpucc --report` puts in its page.

REPORT_FILES :=
