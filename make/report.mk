# What `gpucc --report` puts in its page.

REPORT_FILES := $(patsubst driver/report/page/%,$(BUILD)/lib/gpucc/report/%,$(wildcard \
  driver/report/page/*))
$(REPORT_FILES): $(BUILD)/lib/gpucc/report/%: driver/report/page/%
	@mkdir -p $(@D); cp $< $@
