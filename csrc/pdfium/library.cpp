#include "pdfium/library.h"

#include <stdexcept>
#include <string>
#include <vector>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#endif

namespace edgelayout::pdfium {
namespace {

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
  return library;
}
void* find_symbol(void* library, const char* name) { return dlsym(library, name); }
#endif

}  // namespace

// All copies. A child of fork() must not inherit one in the middle of another thread's call.
struct Registry {
  static Registry& get() {
    static Registry& registry = *new Registry;
    return registry;
  }

  Registry() {
#ifndef _WIN32
    pthread_atfork(lock_all, unlock_all, unlock_all);
#endif
  }

  static void lock_all() {
    get().mutex.lock();
    for (const auto& library : get().libraries) library->mutex_.lock();
  }

  static void unlock_all() {
    for (const auto& library : get().libraries) library->mutex_.unlock();
    get().mutex.unlock();
  }

  std::mutex mutex;
  std::vector<std::unique_ptr<Library>> libraries;
};

Library& Library::load(const std::filesystem::path& path) {
  Registry& registry = Registry::get();
  const std::lock_guard guard(registry.mutex);
  void* const file = open_library(path);
  if (!file) throw std::runtime_error("the bundled PDFium library cannot be loaded");
  auto library = std::make_unique<Library>();
#define EDGELAYOUT_RESOLVE(result, name, arguments)                                \
  library->name = reinterpret_cast<result(*) arguments>(find_symbol(file, #name)); \
  if (!library->name) throw std::runtime_error("the bundled PDFium library lacks " #name);
  EDGELAYOUT_PDFIUM_FUNCTIONS(EDGELAYOUT_RESOLVE)
#undef EDGELAYOUT_RESOLVE
  // One copy behind two locks would not be guarded.
  for (const auto& known : registry.libraries)
    if (known->FPDF_InitLibrary == library->FPDF_InitLibrary) return *known;
  library->FPDF_InitLibrary();
  return *registry.libraries.emplace_back(std::move(library));
}

std::unique_lock<std::mutex> Library::lock() {
  locked_library = this;
  return std::unique_lock(mutex_);
}

}  // namespace edgelayout::pdfium
