# The builds of tools/sanitize. Only C++ is instrumented, since the emulator checks CPE code itself.
if(TAIFLOW_SANITIZE STREQUAL address)
  set(sanitizers -fsanitize=address,undefined)
  # The CPEs' fibres throw on stacks that the sanitizer does not know, and would leave its marks there.
  set(in_emulator --param=asan-stack=0)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    set(in_emulator "SHELL:-mllvm -asan-stack=0")
  endif()
  add_compile_definitions(TAIFLOW_SANITIZE_ADDRESS _GLIBCXX_ASSERTIONS)
elseif(TAIFLOW_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
  set(in_emulator -fno-sanitize=thread)  # All its fibres are on one thread.
elseif(TAIFLOW_SANITIZE)
  message(FATAL_ERROR "TAIFLOW_SANITIZE is '${TAIFLOW_SANITIZE}'. Use address or thread.")
else()
  return()
endif()

set(options ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
set(is_emulator "$<STREQUAL:$<TARGET_PROPERTY:NAME>,taiflow_emulator>")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${options};$<${is_emulator}:${in_emulator}>>")
add_link_options(${sanitizers})
