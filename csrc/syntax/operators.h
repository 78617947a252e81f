// What a content stream asks for, counted without building any of it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace edgelayout::syntax {

struct Operators {
  // Paths, strings, images and forms, and whatever else takes as much of a parser's memory as one of these.
  uint64_t objects = 0;
  uint64_t path_points = 0, text_bytes = 0;
  // By category and name: how often each resource is drawn. For a font, the bytes of text that are set in it.
  std::map<std::pair<std::string, std::string>, uint64_t> resources;
  // Where each one's entries begin, and where its data begins and ends.
  std::vector<std::tuple<size_t, size_t, size_t>> inline_images;
};

Operators count_operators(std::string_view content);

// How many codes the ranges of a ToUnicode cover, counting each as often as it is listed.
uint64_t count_mapped_codes(std::string_view map);

}  // namespace edgelayout::syntax
