#pragma once

#include <dlfcn.h>

#include "engine/data/errors.hpp"

namespace morphflow {

// A function of a shared library that is too large for every command to load. The library stays loaded.
template <class Function>
Function* load_function(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
  void* function = handle == nullptr ? nullptr : dlsym(handle, name);
  if (function == nullptr) {
    throw RunError("cannot load {}: {}", library, dlerror());
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace morphflow
