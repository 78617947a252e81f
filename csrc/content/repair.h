// Makes a parser's glyphs fit to work with, whatever the file did to them.
#pragma once

#include "content/content.h"

namespace edgelayout {

// Afterwards every number is finite, every code is a printable character, and sizes and angles are the ones seen.
void repair(Content& content);

// The direction in which most of the text runs: 0, 90, 180 or 270.
int main_angle(const Content& content);

// Turns the page so that most of its text runs left to right, and returns the turn.
Matrix turn_upright(Content& content);

}  // namespace edgelayout
