#include "solver/results/xdmf.hpp"

#include <fmt/format.h>

#include <sstream>

#include "solver/results/xml.hpp"

namespace taiflow {
namespace {

void add_data(pugi::xml_node parent, const std::string& data_file, const StoredArray& array) {
  const bool whole = array.type == StoredArray::Type::int32;
  const std::string columns = array.columns > 1 ? " " + std::to_string(array.columns) : "";
  add_element(parent, "DataItem",
              {{"Format", "HDF"},
               {"NumberType", whole ? "Int" : "Float"},
               {"Precision", whole ? "4" : "8"},
               {"Dimensions", std::to_string(array.rows) + columns}})
      .text()
      .set((data_file + ":" + array.path).c_str());
}

void add_grid(pugi::xml_node domain, const std::string& data_file, const StoredGrid& stored,
              const StoredFrame* frame = nullptr) {
  const pugi::xml_node grid =
      add_element(domain, "Grid", {{"Name", stored.name}, {"GridType", "Uniform"}});
  add_data(add_element(
               grid, "Topology",
               {{"TopologyType", "Mixed"}, {"NumberOfElements", std::to_string(stored.elements)}}),
           data_file, stored.topology);
  add_data(add_element(grid, "Geometry", {{"GeometryType", "XYZ"}}), data_file, stored.points);
  for (const StoredArray& field : stored.fields) {
    const std::string name = field.path.substr(field.path.rfind('/') + 1);
    if (frame != nullptr && frame->fields.find(" " + name + " ") == std::string::npos) continue;
    add_data(add_element(grid, "Attribute",
                         {{"Name", name},
                          {"AttributeType", field.columns > 1 ? "Vector" : "Scalar"},
                          {"Center", "Cell"}}),
             frame != nullptr ? frame->file : data_file, field);
  }
}

template <class Fill>
std::string document_text(Fill fill_domain) {
  pugi::xml_document document;
  fill_domain(add_element(document.root(), "Xdmf", {{"Version", "3.0"}}).append_child("Domain"));
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace

std::string xdmf_text(const std::string& data_file, const std::vector<StoredGrid>& grids,
                      std::optional<bool> converged) {
  return document_text([&](pugi::xml_node domain) {
    if (converged) {
      add_element(domain, "Information",
                  {{"Name", "converged"}, {"Value", *converged ? "true" : "false"}});
    }
    for (const StoredGrid& grid : grids) add_grid(domain, data_file, grid);
  });
}

std::string xdmf_series_text(const std::string& data_file, const std::vector<StoredGrid>& grids,
                             const std::vector<StoredFrame>& frames) {
  // The collections have no names: under one, ParaView renames the blocks at every frame.
  const auto add_collection = [](pugi::xml_node parent, const char* type) {
    return add_element(parent, "Grid", {{"GridType", "Collection"}, {"CollectionType", type}});
  };
  return document_text([&](pugi::xml_node domain) {
    const pugi::xml_node series = add_collection(domain, "Temporal");
    for (const StoredFrame& frame : frames) {
      const pugi::xml_node moment = add_collection(series, "Spatial");
      add_element(moment, "Time", {{"Value", fmt::format("{:.12g}", frame.time)}});
      for (const StoredGrid& grid : grids) add_grid(moment, data_file, grid, &frame);
    }
  });
}

}  // namespace taiflow
