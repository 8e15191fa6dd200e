# Debian's MinGW-w64, and the libraries that scripts/toolchain builds with it.
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/../../.deps deps)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CXX_FLAGS_INIT "-D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN -DNOGDI -Wa,-mbig-obj")
# GCC 12's own semaphores lose wake-ups here, and every std::stop_callback has one.
string(APPEND CMAKE_CXX_FLAGS_INIT " -D_GLIBCXX_USE_POSIX_SEMAPHORE")
set(CORELLA_PORTABLE_HEADERS ${deps}/headers)
set(CMAKE_PREFIX_PATH ${deps}/windows /usr/lib/x86_64-linux-gnu/cmake /usr)
