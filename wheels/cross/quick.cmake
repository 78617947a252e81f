# For `--quick`: no optimisation, and the standard library's headers are parsed once and not for each file.
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
cmake_language(DEFER CALL target_precompile_headers _core PRIVATE <bits/stdc++.h>)
