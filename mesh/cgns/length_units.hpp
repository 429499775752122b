#pragma once

#include <cgnslib.h>

#include <array>

namespace taiflow {

struct CgnsLengthUnit {
  LengthUnits_t code;
  double metres;
};

constexpr std::array<CgnsLengthUnit, 5> cgns_length_units = {
    {{Meter, 1}, {Centimeter, 0.01}, {Millimeter, 0.001}, {Foot, 0.3048}, {Inch, 0.0254}}};

}  // namespace taiflow
