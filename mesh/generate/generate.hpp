#pragma once

#include "mesh/elements/element_mesh.hpp"
#include "mesh/elements/window.hpp"
#include "mesh/generate/recipe.hpp"

// Each of these makes a whole mesh, or a slice of it. Impossible sizes are an InputError.

namespace taiflow {

ElementMesh make_mesh(const MeshRecipe& recipe, Share share = {});

/// The unit square or cube, with the boundaries `lid`, at y = 1, and `walls`.
ElementMesh make_cavity(const Meshing& meshing, Share share = {});

/// With the boundaries `inlet`, `outlet` and `walls`.
ElementMesh make_duct(const Meshing& meshing, const Duct& duct, Share share = {});

/// Ends a message that says what a `share` of a generated mesh needs too much of.
std::string remedy_for_size(Share share);

}  // namespace taiflow
