#include "solver/results/hdf5_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "manycore/spare_memory.hpp"
#include "solver/results/folder.hpp"
#include "solver/results/hdf5_handle.hpp"

namespace taiflow {

Hdf5File::Hdf5File(std::string path, const Communicator& ranks)
    : path_(std::move(path)), ranks_(ranks) {
  require_spare_memory();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  if (ranks.size() > 1) {
    // This one of Open MPI's shared file pointers deadlocks if a rank cannot set it up.
    setenv("OMPI_MCA_sharedfp", "^sm", 0);
    H5Pset_fapl_mpio(access, ranks.handle(), MPI_INFO_NULL);
    H5Pset_coll_metadata_write(access, true);
  }
  file_ = checked(H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

void Hdf5File::close() {
  require_spare_memory();
  checked(H5Fclose(std::exchange(file_, -1)));
}

StoredArray Hdf5File::write(const std::string& path, const std::vector<std::int32_t>& rows) {
  return write_rows({path, StoredArray::Type::int32, static_cast<GlobalId>(rows.size()), 1},
                    rows.data());
}

StoredArray Hdf5File::write(const std::string& path, const std::vector<double>& rows, int columns) {
  const auto count = static_cast<GlobalId>(rows.size()) / columns;
  return write_rows({path, StoredArray::Type::float64, count, columns}, rows.data());
}

StoredArray Hdf5File::write(const std::string& path, const std::vector<std::uint8_t>& rows,
                            int columns) {
  const auto count = static_cast<GlobalId>(rows.size()) / columns;
  return write_rows({path, StoredArray::Type::byte, count, columns}, rows.data());
}

StoredArray Hdf5File::write(const std::string& path, const std::vector<Point>& rows) {
  return write_rows({path, StoredArray::Type::float64, count_of(rows), 3}, rows.data());
}

/// `array` comes with this rank's number of rows.
StoredArray Hdf5File::write_rows(StoredArray array, const void* rows) {
  require_spare_memory();
  using Extent = std::array<hsize_t, 2>;
  const auto columns = static_cast<hsize_t>(array.columns);
  const Extent own{static_cast<hsize_t>(array.rows), columns};
  const Extent start{static_cast<hsize_t>(ranks_.sum_before(array.rows)), 0};
  array.rows = ranks_.sum(array.rows);
  const Extent whole{static_cast<hsize_t>(array.rows), columns};

  const int axes = columns > 1 ? 2 : 1;
  const Hdf5Handle in_memory(H5Screate_simple(axes, own.data(), nullptr));
  const Hdf5Handle in_file(H5Screate_simple(axes, whole.data(), nullptr));
  const Hdf5Handle linking(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(linking, 1);
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  H5Pset_obj_track_times(creation, false);
  const Hdf5Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  if (ranks_.size() > 1) H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);

  const hid_t type = hdf5_type(array.type);
  const Hdf5Handle dataset(checked(
      H5Dcreate2(file_, array.path.c_str(), type, in_file, linking, creation, H5P_DEFAULT)));
  if (array.rows == 0) return array;
  if (ranks_.size() > 1) {
    reserve(static_cast<GlobalId>(H5Dget_offset(dataset) + H5Dget_storage_size(dataset)));
  }
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, own.data(), nullptr);
  checked(H5Dwrite(dataset, type, in_memory, in_file, transfer, rows));
  return array;
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name,
                             std::int32_t value) {
  set_attribute(object, name, H5T_NATIVE_INT32, &value);
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name, double value) {
  set_attribute(object, name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name,
                             const std::string& text) {
  const Hdf5Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, text.size() + 1);
  H5Tset_cset(type, H5T_CSET_UTF8);
  set_attribute(object, name, type, text.c_str());
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name, Id type,
                             const void* value) {
  const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
  const Hdf5Handle attribute(checked(H5Acreate_by_name(
      file_, object.c_str(), name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute, type, value));
}

/// MPI-IO may hide a full disk, or hang on one. So the room is taken beforehand, on file systems
/// that can do that.
void Hdf5File::reserve(GlobalId bytes) const {
  constexpr GlobalId for_metadata = 32 << 10;
  on_root(ranks_, [&] {
    const int descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    const bool failed = fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, bytes + for_metadata) != 0;
    const bool is_full = failed && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG);
    ::close(descriptor);
    if (is_full) throw_write_failure(path_);
  });
}

/// It asks no other rank: one that fails may have left them inside a collective call of MPI-IO.
Hdf5File::Id Hdf5File::checked(Id result) const {
  if (result < 0) {
    throw Failure(path_ + ": cannot write this file. See that its disk and your quota have room.");
  }
  return result;
}

}  // namespace taiflow
