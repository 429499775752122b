#include "solver/results/quality_file.hpp"

#include <nlohmann/json.hpp>

#include "manycore/ranks/slabs.hpp"
#include "mesh/quality/quality.hpp"
#include "solver/results/topology.hpp"
#include "solver/results/xdmf.hpp"

namespace taiflow {

std::vector<std::pair<std::string, QualityMeasure>> measures_of(const MeshQuality& mesh) {
  std::vector<std::pair<std::string, QualityMeasure>> measures{
      {quality_names[0], mesh.non_orthogonality},
      {quality_names[1], mesh.skewness},
      {quality_names[2], mesh.aspect_ratio},
      {quality_names[3], mesh.closedness}};
  if (mesh.sliver_angle.worst > 0) measures.emplace_back(quality_names[4], mesh.sliver_angle);
  return measures;
}

Json interior_json(const MeshQuality& mesh) {
  Json json;
  for (const ShapeCount& count : mesh.shapes) json["shapes"][count.shape] = count.cells;
  for (const auto& [name, measure] : measures_of(mesh)) {
    json["quality"][name] = {
        {"mean", measure.mean}, {"worst", measure.worst}, {"where", json_vector(measure.where)}};
  }
  return json;
}

void write_quality(const ResultFolder& folder, const LoadedMesh& loaded) {
  struct Parcel {
    CellQuality quality;
    GlobalId place;
  };
  const ElementSlab& slab = loaded.drawing.cells;
  const SlabHolders holders(folder.ranks(), count_of(slab.shapes));
  RankMailbag<Parcel> mail(folder.ranks());
  const std::vector<CellQuality> own = quality_by_cell(loaded.mesh);
  for (Index cell = 0; cell < loaded.mesh.cells(); ++cell) {
    mail.add(holders.rank_of(loaded.cell_ids[cell]), {own[cell], loaded.cell_ids[cell]});
  }
  const std::vector<Parcel> parcels = mail.exchange();

  constexpr const char* data_file = "quality.h5";
  StoredGrid grid;
  grid.name = "volume";
  grid.elements = slab.total;
  folder.write_together(data_file, [&](const std::string& path) {
    Hdf5File file(path, folder.ranks());
    grid.points = file.write("/points", loaded.drawing.points);
    grid.topology = file.write("/topology", mixed_topology(slab));
    std::vector<double> field(parcels.size());
    for (std::size_t k = 0; k < quality_names.size(); ++k) {
      for (const Parcel& parcel : parcels) field[parcel.place - slab.first] = parcel.quality[k];
      grid.fields.push_back(file.write(std::string("/") + quality_names[k], field));
    }
    file.close();
  });
  folder.write_text(quality_file, [&] { return xdmf_text(data_file, {grid}, std::nullopt); });
}

}  // namespace taiflow
