#include "pdfium/library.h"

#include <stdexcept>
#include <string>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#endif

namespace edgelayout::pdfium {
namespace {

// Never destroyed: a daemon thread may still be reading a page while the process exits.
std::mutex& mutex = *new std::mutex;

#ifdef _WIN32
void* open_library(const std::filesystem::path& path) { return LoadLibraryW(path.c_str()); }
void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
void* open_library(const std::filesystem::path& path) {
  int flags = RTLD_NOW | RTLD_LOCAL;
#if defined(RTLD_DEEPBIND) && !defined(__SANITIZE_ADDRESS__)
  // Without this, PDFium's calls to its own FreeType would land in the host's. ASan refuses the flag.
  flags |= RTLD_DEEPBIND;
#endif
  void* library = dlopen(path.c_str(), flags);
  if (!library) throw std::runtime_error(dlerror());
  // A child of fork() must not inherit PDFium in the middle of another thread's call.
  pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return library;
}
void* find_symbol(void* library, const char* name) { return dlsym(library, name); }
#endif

}  // namespace

void load(const std::filesystem::path& path) {
  static std::once_flag once;
  std::call_once(once, [&] {
    void* library = open_library(path);
    if (!library) throw std::runtime_error("the bundled PDFium library cannot be loaded");
#define EDGELAYOUT_RESOLVE(result, name, arguments)                     \
  name = reinterpret_cast<decltype(name)>(find_symbol(library, #name)); \
  if (!name) throw std::runtime_error("the bundled PDFium library lacks " #name);
    EDGELAYOUT_PDFIUM_FUNCTIONS(EDGELAYOUT_RESOLVE)
#undef EDGELAYOUT_RESOLVE
    FPDF_InitLibrary();
  });
}

std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex); }

}  // namespace edgelayout::pdfium
