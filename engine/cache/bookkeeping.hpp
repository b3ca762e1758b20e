#pragma once

#include "engine/data/digest.hpp"

// The recipes of the entries that no node makes. Each name ends in the version of its entries' format.
namespace morphflow {

// By a file's path and state: the digest of its bytes.
inline Digest known_files() { return Digest::of("file digest 1"); }
// By a node's name: its recipe at the last run.
inline Digest recipe_notes() { return Digest::of("recipe note 1"); }
// By a recipe: the name of the node that made its entries. Each pack has its own.
inline Digest recipe_labels() { return Digest::of("recipe label 1"); }

inline bool is_bookkeeping(const Digest& recipe) {
  return recipe == known_files() || recipe == recipe_notes() || recipe == recipe_labels();
}

}  // namespace morphflow
