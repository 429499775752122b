#include "solver/results/hdf5_reader.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "manycore/spare_memory.hpp"
#include "solver/results/hdf5_handle.hpp"

namespace taiflow {
namespace {

/// Returns a bad id unless it holds one value.
hid_t open_attribute(hid_t file, const std::string& object, const std::string& name) {
  const Hdf5Handle attribute(
      H5Aopen_by_name(file, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute))) != 1) return -1;
  H5Iinc_ref(attribute);
  return attribute;
}

}  // namespace

Hdf5Reader::Hdf5Reader(std::string path, std::string kind, const Communicator& ranks)
    : path_(std::move(path)), kind_(std::move(kind)), ranks_(ranks) {
  collectively(ranks_, [&] {
    if (access(path_.c_str(), R_OK) == 0) return;
    throw InputError(path_ + ": cannot read " + kind_ + " here: " + std::strerror(errno) + ".");
  });
  require_spare_memory();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  file_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  require(file_ >= 0, "it is not HDF5, or is cut short");
}

Hdf5Reader::~Hdf5Reader() {
  H5Fclose(file_);
}

void Hdf5Reader::require(bool sound, const std::string& fault) const {
  if (!ranks_.any(!sound)) return;
  throw InputError(path_ + ": this is not " + kind_ + ", or it is damaged: " + fault + ".");
}

bool Hdf5Reader::has(const std::string& object) const {
  return ranks_.any(H5Lexists(file_, object.c_str(), H5P_DEFAULT) > 0);
}

StoredArray Hdf5Reader::shape_of(const std::string& path) const {
  require_spare_memory();
  constexpr hsize_t most_columns = 4096;
  const Hdf5Handle dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  const Hdf5Handle space(H5Dget_space(dataset));
  const int axes = H5Sget_simple_extent_ndims(space);
  require(axes == 1 || axes == 2, "it has no array " + path);
  std::array<hsize_t, 2> extent{0, 1};
  H5Sget_simple_extent_dims(space, extent.data(), nullptr);
  require(extent[1] >= 1 && extent[1] <= most_columns, path + " has the wrong shape");
  return {path, StoredArray::Type::float64, static_cast<GlobalId>(extent[0]),
          static_cast<int>(extent[1])};
}

double Hdf5Reader::number(const std::string& object, const std::string& attribute) const {
  const Hdf5Handle stored(open_attribute(file_, object, attribute));
  double value = 0;
  require(H5Aread(stored, H5T_NATIVE_DOUBLE, &value) >= 0, object + " has no " + attribute);
  return value;
}

std::string Hdf5Reader::text(const std::string& object, const std::string& attribute) const {
  const Hdf5Handle stored(open_attribute(file_, object, attribute));
  const Hdf5Handle type(H5Aget_type(stored));
  std::vector<char> letters(H5Tget_size(type) + 1);
  require(H5Tis_variable_str(type) == 0 && H5Aread(stored, type, letters.data()) >= 0,
          object + " has no " + attribute);
  return letters.data();
}

void Hdf5Reader::read_rows(const StoredArray& array, GlobalId first, GlobalId count,
                           void* values) const {
  require_spare_memory();
  const std::array<hsize_t, 2> start{static_cast<hsize_t>(first), 0};
  const std::array<hsize_t, 2> own{static_cast<hsize_t>(count),
                                   static_cast<hsize_t>(array.columns)};
  const Hdf5Handle dataset(H5Dopen2(file_, array.path.c_str(), H5P_DEFAULT));
  const Hdf5Handle in_file(H5Dget_space(dataset));
  const Hdf5Handle in_memory(
      H5Screate_simple(H5Sget_simple_extent_ndims(in_file), own.data(), nullptr));
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, own.data(), nullptr);
  const hid_t type = hdf5_type(array.type);
  require(count == 0 || H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, values) >= 0,
          array.path + " cannot be read");
}

}  // namespace taiflow
