// The named destinations of a file. Only the nodes on the way to a name are read.
#pragma once

#include "syntax/store.h"

namespace edgelayout::navigation {

class NameTree {
 public:
  // What the name stands for, or null.
  syntax::Shared find(syntax::ObjectReader& reader, const syntax::Shared& catalog, const std::string& name);

 private:
  struct Node {
    std::string first, last;  // its Limits
    syntax::Shared kids;
  };

  // Notes the names that the node holds itself.
  std::shared_ptr<const Node> read(syntax::ObjectReader& reader, const syntax::Shared& node);
  std::shared_ptr<const Node> kid(syntax::ObjectReader& reader, const Node& parent, size_t index);
  void add(syntax::ObjectReader& reader, const syntax::Shared& pairs);
  void read_towards(syntax::ObjectReader& reader, const std::string& name);
  void read_all(syntax::ObjectReader& reader);

  struct Entry {
    uint64_t number;       // of an indirect one
    syntax::Shared value;  // of a direct one
  };

  std::shared_ptr<const Node> root_;
  std::unordered_map<uint64_t, std::shared_ptr<const Node>> nodes_;
  std::unordered_map<std::string, Entry> entries_;
  size_t values_ = 0;  // that are kept
  bool is_all_read_ = false;
};

}  // namespace edgelayout::navigation
