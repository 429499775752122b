#pragma once

#include <initializer_list>
#include <pugixml.hpp>
#include <string>
#include <utility>

namespace taiflow {

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string>>;

inline pugi::xml_node add_element(pugi::xml_node parent, const char* tag,
                                  XmlAttributes attributes) {
  pugi::xml_node element = parent.append_child(tag);
  for (const auto& [name, value] : attributes) element.append_attribute(name) = value.c_str();
  return element;
}

}  // namespace taiflow
