# make && python3 round_trip.py numpy
# If <dlpack/dlpack.h> is in no usual place, add CPPFLAGS=-IFOLDER.
libcapsules.so: capsules.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -shared -fPIC $< $(LDFLAGS) \
	  $$(pkg-config --cflags --libs gpucc-array) -o $@

.PHONY: clean
clean:
	rm -rf libcapsules.so __pycache__
