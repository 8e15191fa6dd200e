# conda-forge's GCC, whose programs run on glibc 2.17. scripts/toolchain fetches it.
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/../../.deps deps)
set(CMAKE_CXX_COMPILER ${deps}/linux/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT "-Wno-array-bounds -Wno-stringop-overflow")  # it misjudges fmt 9
set(CORELLA_PORTABLE_HEADERS ${deps}/headers)
set(CMAKE_PREFIX_PATH ${deps}/linux /usr/lib/x86_64-linux-gnu/cmake)
