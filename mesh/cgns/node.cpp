#include "mesh/cgns/node.hpp"

#include <cgns_io.h>
#include <cgnslib.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>
#include <type_traits>

#include "manycore/ranks/failure.hpp"
#include "manycore/spare_memory.hpp"
#include "mesh/elements/storage.hpp"

namespace taiflow {
namespace {

using ShortText = std::array<char, CGIO_MAX_ERROR_LENGTH + 1>;

constexpr const char* damage_remedy =
    "the file is cut short or damaged, so copy or export it again";

std::string last_error() {
  ShortText message{};
  cgio_error_message(message.data());
  return message.data();
}

std::string trimmed(std::string text) {
  text.erase(std::min(text.find('\0'), text.size()));
  return text.erase(text.find_last_not_of(' ') + 1);
}

template <class T>
constexpr const char* type_code() {
  if (std::is_same_v<T, char>) return "C1";
  if (std::is_same_v<T, double>) return "R8";
  return sizeof(T) == 4 ? "I4" : "I8";
}

}  // namespace

CgnsNode::CgnsNode(int file, double id, const std::string& parent_path, double most_bytes)
    : file_(file), id_(id), most_bytes_(most_bytes), path_(parent_path) {
  ShortText text{};
  check(cgio_get_name(file_, id_, text.data()));
  name_ = trimmed(text.data());
  path_ = parent_path.empty() ? "/" : parent_path + name_ + "/";
  check(cgio_get_label(file_, id_, text.data()));
  label_ = trimmed(text.data());
  int link_length = 0;
  check(cgio_is_link(file_, id_, &link_length));
  if (link_length > 0) most_bytes_ = HUGE_VAL;  // The values may be in another file.
}

const std::vector<CgnsNode>& CgnsNode::all_children() const {
  if (children_) return *children_;
  require_spare_memory();
  int count = 0;
  check(cgio_number_children(file_, id_, &count));
  if (count < 0 || count > std::min(most_bytes_, 1e7))
    refuse("has an impossible number of children", damage_remedy);
  std::vector<double> ids(count);
  if (count > 0) check(cgio_children_ids(file_, id_, 1, count, &count, ids.data()));
  children_ = std::make_shared<std::vector<CgnsNode>>();
  for (const double id : ids) children_->emplace_back(file_, id, path_, most_bytes_);
  return *children_;
}

std::vector<CgnsNode> CgnsNode::children(const std::string& label) const {
  std::vector<CgnsNode> found;
  for (const CgnsNode& node : all_children()) {
    if (node.label_ == label) found.push_back(node);
  }
  return found;
}

std::optional<CgnsNode> CgnsNode::find(const std::string& label, const std::string& name) const {
  for (const CgnsNode& node : all_children()) {
    if (node.label_ == label && (name.empty() || node.name_ == name)) return node;
  }
  return std::nullopt;
}

CgnsNode CgnsNode::child(const std::string& label, const std::string& name) const {
  const std::optional<CgnsNode> node = find(label, name);
  if (!node) refuse("has no " + (name.empty() ? label : name));
  return *node;
}

std::string CgnsNode::child_text(const std::string& label) const {
  const std::optional<CgnsNode> node = find(label);
  return node ? node->text() : "";
}

std::string CgnsNode::data_type() const {
  ShortText type{};
  check(cgio_get_data_type(file_, id_, type.data()));
  return trimmed(type.data());
}

std::vector<GlobalId> CgnsNode::extents() const {
  int rank = 0;
  std::array<cgsize_t, CGIO_MAX_DIMENSIONS> all{};
  check(cgio_get_dimensions(file_, id_, &rank, all.data()));
  return {all.begin(), all.begin() + std::clamp<int>(rank, 0, all.size())};
}

Index CgnsNode::size() const {
  const std::string type = data_type();
  if (type == "MT") return 0;
  const std::vector<GlobalId> lengths = extents();
  double count = lengths.empty() ? 0 : 1;
  for (const GlobalId length : lengths) count *= static_cast<double>(length);
  if (count < 0) refuse("has a negative size", damage_remedy);
  if (count * (type == "C1" ? 1 : 4) > most_bytes_) {
    refuse(fmt::format("claims {:.0f} values, which is more than the file has room for", count),
           damage_remedy);
  }
  require_countable(count);
  return static_cast<Index>(count);
}

Index CgnsNode::size_in_memory(double share) const {
  const Index count = size();
  require_memory(share * count * sizeof(double));
  return count;
}

std::string CgnsNode::text(std::size_t first, std::size_t length) const {
  if (data_type() != "C1") return "";
  std::string letters(size_in_memory(), '\0');
  read(0, count_of(letters), letters.data());
  return trimmed(letters.substr(std::min(first, letters.size()), length));
}

/// HDF5 reads boxes, so this takes the rest of a row, of a plane and so on, as large as fit.
template <class T>
void CgnsNode::read_hdf5(Index first, Index count, T* out) const {
  const std::vector<GlobalId> lengths = extents();
  const std::vector<cgsize_t> ones(lengths.size(), 1);
  while (count > 0) {
    std::vector<cgsize_t> from;
    std::vector<cgsize_t> to;
    cgsize_t taken = 1;
    GlobalId stride = 1;
    for (const GlobalId length : lengths) {
      const GlobalId at = first / stride % length;
      const bool can_grow = taken == stride;
      const GlobalId steps = can_grow ? std::min(length - at, count / stride) : 1;
      from.push_back(static_cast<cgsize_t>(at + 1));
      to.push_back(static_cast<cgsize_t>(at + steps));
      taken *= static_cast<cgsize_t>(steps);
      stride *= length;
    }
    check(cgio_read_data_type(file_, id_, from.data(), to.data(), ones.data(), type_code<T>(), 1,
                              &taken, ones.data(), &taken, ones.data(), out));
    first += static_cast<Index>(taken);
    count -= static_cast<Index>(taken);
    out += taken;
  }
}

template <class Stored, class T>
void CgnsNode::read_adf(Index first, Index count, T* out) const {
  if constexpr (std::is_same_v<Stored, T>) {
#if CGNS_VERSION >= 4000
    check(
        cgio_read_block_data_type(file_, id_, first + 1, first + count, data_type().c_str(), out));
#else
    check(cgio_read_block_data(file_, id_, first + 1, first + count, out));
#endif
  } else {
    std::vector<Stored> stored(count);
    read_adf<Stored>(first, count, stored.data());
    using Limits = std::numeric_limits<T>;
    // A float cannot hold the greatest integer exactly, and would round it out of range.
    using Wide = std::conditional_t<std::is_floating_point_v<Stored> && std::is_integral_v<T>,
                                    long double, std::common_type_t<Stored, T>>;
    std::transform(stored.begin(), stored.end(), out, [](Stored value) {
      return static_cast<T>(std::clamp<Wide>(value, Limits::lowest(), Limits::max()));
    });
  }
}

template <class T>
void CgnsNode::read(Index first, Index count, T* out) const {
  if (count == 0) return;
  require_spare_memory();
  if (first < 0 || count < 0 || count > size() - first) refuse("has too few values");
  const std::string type = data_type();
  if (type[0] != type_code<T>()[0]) refuse(fmt::format("holds values of the wrong type, {}", type));

  int container = 0;
  check(cgio_get_file_type(file_, &container));
  if (container == CGIO_FILE_HDF5) {  // HDF5 converts values, and ADF does not.
    if (count == size()) return check(cgio_read_all_data_type(file_, id_, type_code<T>(), out));
    return read_hdf5(first, count, out);
  }
  if (type == type_code<T>()) return read_adf<T>(first, count, out);
  if (type == "I4") return read_adf<Index>(first, count, out);
  if (type == "I8") return read_adf<GlobalId>(first, count, out);
  if (type == "R4") return read_adf<float>(first, count, out);
  refuse(fmt::format("holds values of an unknown type, {}", type));
}

template void CgnsNode::read(Index, Index, Index*) const;
template void CgnsNode::read(Index, Index, GlobalId*) const;
template void CgnsNode::read(Index, Index, double*) const;

void CgnsNode::refuse(const std::string& fault, const std::string& remedy) const {
  const std::string where = path_.size() > 1 ? path_.substr(0, path_.size() - 1) : "the file";
  throw InputError(fmt::format("{} {}; {}", where, fault, remedy));
}

void CgnsNode::check(int status) const {
  if (status != CGIO_ERR_NONE)
    refuse(fmt::format("cannot be read ({})", last_error()), damage_remedy);
}

CgnsFile::CgnsFile(const std::string& path) {
  require_spare_memory();
  if (cgio_open_file(path.c_str(), CGIO_MODE_READ, CGIO_FILE_NONE, &file_) != CGIO_ERR_NONE) {
    throw InputError(fmt::format("cannot open it as CGNS ({}); {}", last_error(), damage_remedy));
  }
  constexpr double most_compression = 1032;  // Of deflate, which only HDF5 offers.
  int container = 0;
  cgio_get_file_type(file_, &container);
  const std::streamoff bytes = std::ifstream(path, std::ios::binary | std::ios::ate).tellg();
  most_bytes_ = static_cast<double>(bytes) * (container == CGIO_FILE_HDF5 ? most_compression : 1);
}

CgnsFile::~CgnsFile() {
  cgio_close_file(file_);
}

CgnsNode CgnsFile::root() const {
  double id = 0;
  cgio_get_root_id(file_, &id);
  return {file_, id, "", most_bytes_};
}

}  // namespace taiflow
