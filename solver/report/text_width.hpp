#pragma once

#include <string>

namespace taiflow {

/// In pixels, for UTF-8 `text` at the pictures' font size of 12. It is the width in DejaVu Sans,
/// the widest common sans-serif font, with a digit's width for most characters.
inline double estimate_text_width(const std::string& text) {
  constexpr double narrow_width = 4.8, digit_width = 7.7, wide_width = 12;
  const std::string narrow = " .,:;-/()'fijlrtI", wide = "+%&@#<>=mwABCDGHKMNOQRUVWXZ";
  double width = 0;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= 0x80 && byte < 0xC0) continue;  // A continuation byte.
    const bool is_wide = byte >= 0xE0 || wide.find(character) != std::string::npos;
    width += is_wide                                       ? wide_width
             : narrow.find(character) != std::string::npos ? narrow_width
                                                           : digit_width;
  }
  return width;
}

}  // namespace taiflow
